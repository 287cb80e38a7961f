"""An OpenAI-compatible server that gives one fixed reply. Usage: instant_server.py REPLY DELAY; it prints its port."""

import asyncio
import json
import sys

from aiohttp import web


async def serve(reply: str, delay: float) -> None:
    choice = {"index": 0, "message": {"role": "assistant", "content": reply}, "finish_reason": "stop"}
    usage = {"prompt_tokens": 1000, "completion_tokens": 1, "total_tokens": 1001}
    fields = {"id": "1", "object": "chat.completion", "created": 0, "model": "instant"}
    body = json.dumps({**fields, "choices": [choice], "usage": usage}).encode()

    async def answer(request: web.BaseRequest) -> web.Response:
        while await request.content.readany():
            pass
        if delay:
            await asyncio.sleep(delay)
        return web.Response(body=body, content_type="application/json")

    server = await asyncio.get_running_loop().create_server(
        web.Server(answer, access_log=None), "127.0.0.1", 0, backlog=1024
    )
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(serve(sys.argv[1], float(sys.argv[2])))
