"""A real studio server on a free port of 127.0.0.1, and a browser that can reach nothing else."""

import contextlib
import http.client
import json
import threading
import time
from urllib.parse import urlencode, urlsplit

from vgt_cli.studio.server import Server

CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
VILLAGE = [
    "Event,Type,Line,Speaker,Text,Text:ja,If:mood",
    "greet,,hello,Guard,Good morning.,おはよう。,!angry",
    ",,growl,Guard,You again?,またお前か。,angry",
    "chat,scene,one,Ann,Café?,コーヒー？,",
    ",,two,Bob,Please.,お願い。,",
    "leave,,bye,Guard,Farewell.,さらば。,",
]


class Client:
    def __init__(self, url):
        self.url = url
        self.port, self.token = urlsplit(url).port, urlsplit(url).query.removeprefix("token=")

    def request(self, method, path, body=None, headers=()):
        """A header given as None is left out."""
        every = {"X-VGT-Token": self.token, **dict(headers)}
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, body, {name: value for name, value in every.items() if value})
            response = connection.getresponse()
            response.body = response.read()
        return response

    def ask(self, route, **values):
        text, _, wav = self.request("POST", f"/api/{route}", json.dumps(values)).body.partition(b"\n")
        answer = json.loads(text)
        assert b"internal-error" not in text, answer
        return answer | ({"wav": wav} if wav else {})

    def job(self, route, **values):
        answer = self.ask(route, **values)
        while "job" in answer and answer["ok"]:
            answer = self.ask("job", job=answer["job"])
        return answer

    def project(self, condition=lambda project: True):
        """The overview, once it meets the condition."""
        deadline = time.monotonic() + 60
        while True:
            state = self.ask("state")
            if "project" in state and condition(state["project"]):
                return state["project"]
            assert time.monotonic() < deadline, state
            time.sleep(0.05)

    def send(self, upload, path, content, headers=()):
        query = urlencode({"upload": upload, "path": path})
        return self.request("POST", f"/api/upload?{query}", content, headers)

    def upload(self, files):
        name = self.ask("begin")["upload"]
        for path, content in files.items():
            assert json.loads(self.send(name, path, content).body)["ok"]
        return name


@contextlib.contextmanager
def serving(root):
    server = Server(root, 0)
    thread = threading.Thread(target=server.serve_until_stopped)
    thread.start()
    try:
        client = Client(server.url)
        client.project()
        yield client
    finally:
        server.stop()
        thread.join()


def codes(answer):
    return [each["code"] for each in answer["diagnostics"]]


def drop(page, locator, *paths):
    """Drag files or folders in from the desktop, which a script's own events cannot imitate."""
    box = locator.bounding_box()
    at = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
    session = page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, **at, "data": data})
