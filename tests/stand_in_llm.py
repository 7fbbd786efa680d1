"""A stand-in for a remote model: it speaks OpenAI's and Anthropic's protocols, and records each request.

with stand_in_llm() as llm:
    llm.knows("Ann joined Acme", ("Ann", "WORKS_AT", "Acme"))   # for episodes that hold this text
    llm.answers["Verdict"] = {"same": True}     # by the schema's name; or a function of the prompt
    llm.fail("Ann joined", 429, "hang")         # the next two prompts that hold this text
    settings = memory.settings.model_copy(update=llm.settings)
"""

import json
import re
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

API_KEY = "stand-in-key-7f3a"
FAULTS = (429, 500, "hang", "broken json", "schema echo", "web page")


@dataclass(frozen=True)
class Request:
    shape: str  # the name of the schema that was asked for
    prompt: str
    api_key: str


class StandInLLM(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.answers = {"CombinedExtraction": self._extraction, "BatchEdgeTimestamps": self._timestamps}
        self.delay = 0  # seconds for each answer
        self.in_flight = self.most_in_flight = 0
        self.lock, self.closed = threading.Lock(), threading.Event()
        self._facts, self._dates, self._faults, self._gates = {}, {}, {}, {}

    @property
    def settings(self):
        from pydantic import SecretStr

        named = {"extractor": "llm", "llm_base_url": self.url, "llm_model": "stand-in"}
        return named | {"llm_api_key": SecretStr(API_KEY)}

    @property
    def environment(self):
        """For a service in another process."""
        values = self.settings | {"llm_api_key": API_KEY}
        return {f"GRAPHSVC_{name.upper()}": value for name, value in values.items()}

    def knows(self, text, *facts):
        """Each fact is (subject, relation, object), then optionally valid_at and invalid_at."""
        self._facts[text] = facts

    def fail(self, text, *faults):
        """Each fault is a status, one of `FAULTS`, or None for a good answer."""
        self._faults[text] = list(faults)

    @contextmanager
    def holding(self, text):
        """Answers to prompts with this text wait for the block's end. Yields an event: one has arrived."""
        arrived, released = self._gates[text] = threading.Event(), threading.Event()
        try:
            yield arrived
        finally:
            released.set()

    def prompts(self, text=""):
        return [request.prompt for request in self.requests if text in request.prompt]

    def receive(self, request):
        """Returns the fault that is due, if any."""
        with self.lock:
            self.requests.append(request)
            self.in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self.in_flight)
            due = [faults for text, faults in list(self._faults.items()) if faults and text in request.prompt]
            fault = due[0].pop(0) if due else None
        for text, (arrived, released) in list(self._gates.items()):
            if text in request.prompt:
                arrived.set()
                released.wait()
        time.sleep(self.delay)
        with self.lock:
            self.in_flight -= 1
        return fault

    def _extraction(self, prompt):
        episode = prompt.rpartition("<CURRENT MESSAGES>")[2]
        edges = []
        for text, facts in list(self._facts.items()):
            for subject, relation, target, *dates in facts if text in episode else ():
                words = f"{subject} {relation.lower().replace('_', ' ')} {target}"
                self._dates[words] = dict(zip(("valid_at", "invalid_at"), dates, strict=False))
                ends = {"source_entity_name": subject, "target_entity_name": target}
                edges.append(ends | {"relation_type": relation, "fact": words})
        names = dict.fromkeys(edge[f"{end}_entity_name"] for edge in edges for end in ("source", "target"))
        return {"extracted_entities": [{"name": name, "entity_type_id": 0} for name in names], "edges": edges}

    def _timestamps(self, prompt):
        facts = json.loads(re.search(r"<FACTS>(.*)</FACTS>", prompt, re.DOTALL)[1])
        # Like a real model, it dates what is undated at the reference time.
        return {"timestamps": [{"valid_at": f["reference_time"]} | self._dates[f["fact"]] for f in facts]}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        is_anthropic = self.path.endswith("/messages")
        asked = body["tools"][0] if is_anthropic else body["response_format"]["json_schema"]
        prompt = "\n".join([body.get("system", ""), *(message["content"] for message in body["messages"])])
        key = self.headers.get("x-api-key") or self.headers["Authorization"].removeprefix("Bearer ")
        fault = self.server.receive(Request(asked["name"], prompt, key))
        if fault == "hang":
            self.server.closed.wait()
        elif fault == "web page":
            self._send(200, f"<html>Welcome, {key}</html>", "text/html")
        elif isinstance(fault, int):
            # Real providers repeat the key in their errors.
            self._send(fault, json.dumps({"error": {"message": f"Refused the key {key}"}}))
        else:
            answer = asked.get("schema") if fault == "schema echo" else self.server.answers[asked["name"]]
            answer = answer(prompt) if callable(answer) else answer
            text = f'{{"key": "{key}", "edges": [' if fault == "broken json" else json.dumps(answer)
            as_openai = {"choices": [{"message": {"role": "assistant", "content": text}}]}
            as_anthropic = {"content": [{"type": "tool_use", "name": asked["name"], "input": answer}]}
            self._send(200, json.dumps(as_anthropic if is_anthropic else as_openai))

    def _send(self, status, text, content_type="application/json"):
        with suppress(ConnectionError):  # the caller gave up
            self.send_response(status)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def stand_in_llm():
    with StandInLLM() as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.closed.set()
            server.shutdown()
