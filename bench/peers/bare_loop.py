"""The bound: send prompts and save the replies, and nothing else. Usage: bare_loop.py PROMPTS URL CONCURRENCY."""

import asyncio
import base64
import json
import sqlite3
import sys
from pathlib import Path

import aiohttp


def content(row: dict) -> object:
    encoded = (base64.b64encode(Path(path).read_bytes()).decode() for path in row.get("images", ()))
    images = [{"type": "image_url", "image_url": {"url": f"data:image/png;base64,{text}"}} for text in encoded]
    return [*images, {"type": "text", "text": row["prompt"]}] if images else row["prompt"]


async def send_all(prompts: Path, url: str, concurrency: int) -> None:
    database = sqlite3.connect("bare.sqlite", isolation_level=None)
    database.executescript(
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; CREATE TABLE IF NOT EXISTS r (id, text)"
    )
    rows = map(json.loads, prompts.read_text().splitlines())

    async def work(session: aiohttp.ClientSession) -> None:
        for row in rows:
            body = {"model": "instant", "messages": [{"role": "user", "content": content(row)}]}
            async with session.post(f"{url}/chat/completions", json=body) as response:
                text = (await response.json())["choices"][0]["message"]["content"]
            database.execute("INSERT INTO r VALUES (?, ?)", (row["id"], text))

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        await asyncio.gather(*(work(session) for _ in range(concurrency)))


asyncio.run(send_all(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])))
