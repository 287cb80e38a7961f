"""OpenAI's and Anthropic's batch APIs on one scripted server."""

import json
import time
from datetime import UTC, datetime
from urllib.parse import urlsplit

from support.servers import RESET, Response, Seen, completion, error


class BatchProvider:
    """`answer(seen)` gives a reply's text, or None to leave that call undone."""

    def __init__(self, serve, answer):
        self.answer = answer
        self.files, self.batches = [], []
        self.is_working = True
        self.loses_confirmations = 0
        self.most_queued = None
        self.billed = 0
        self.server = serve(self._post, self._get)
        price = "price_in=1,price_out=2"
        self.specs = {
            "openai": f"{self.server.spec},{price}",
            "anthropic": f"anthropic:m@{self.server.address},{price}",
        }

    def _post(self, seen):
        if seen.path.endswith("/files"):
            self.files.append([json.loads(line) for line in seen.body.split(b"\n") if line.startswith(b"{")])
            return {"id": str(len(self.files) - 1)}
        if not seen.path.endswith("/batches"):
            return error(400, "a direct call")
        rows = seen.body.get("requests") or self.files[int(seen.body["input_file_id"])]
        self.batches.append({"rows": rows, "metadata": seen.body.get("metadata"), "created": time.time()})
        self.loses_confirmations -= 1
        return RESET if self.loses_confirmations >= 0 else {"id": str(len(self.batches) - 1)}

    def _get(self, seen):
        parts = urlsplit(seen.path).path.split("/")
        if parts[-1] == "batches":
            return {"data": [self._state(at, "messages" in parts) for at in reversed(range(len(self.batches)))]}
        if parts[-1] in ("content", "results"):
            return Response("\n".join(map(json.dumps, self._results(self.batches[int(parts[-2])]))).encode())
        return self._state(int(parts[-1]), "messages" in parts) if parts[-1].isdigit() else error(404)

    def _state(self, number, is_anthropic):
        batch = self.batches[number]
        if is_anthropic:
            created = datetime.fromtimestamp(batch["created"], UTC).isoformat()
            status = "ended" if self.is_working else "in_progress"
            return {
                "id": str(number),
                "created_at": created,
                "processing_status": status,
                "request_counts": {"processing": len(batch["rows"])},
            }
        state = {"id": str(number), "created_at": int(batch["created"]), "metadata": batch["metadata"]}
        if self.most_queued and len(batch["rows"]) > self.most_queued:
            return state | {"status": "failed", "errors": {"data": [{"code": "token_limit_exceeded"}]}}
        return state | (
            {"status": "expired", "output_file_id": str(number)} if self.is_working else {"status": "in_progress"}
        )

    def _results(self, batch):
        if "results" not in batch:
            batch["results"] = [self._result(row) for row in reversed(batch["rows"])]
        return batch["results"]

    def _result(self, row):
        text = self.answer(Seen("POST", "", {}, row.get("body") or row["params"]))
        self.billed += text is not None
        if "body" in row:
            done = {"response": {"status_code": 200, "body": completion(text)}}
            return {"custom_id": row["custom_id"], **({"error": {"code": "batch_expired"}} if text is None else done)}
        message = {"content": [{"type": "text", "text": text}], "usage": {"input_tokens": 100, "output_tokens": 10}}
        return {
            "custom_id": row["custom_id"],
            "result": {"type": "expired"} if text is None else {"type": "succeeded", "message": message},
        }
