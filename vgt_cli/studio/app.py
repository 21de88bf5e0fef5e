"""The routes. They are private to the page, and may change with any release."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from vgt_cli.audio.lipsync import LIPSYNC_SUFFIXES
from vgt_cli.core.diagnostics import UsageError, VgtError
from vgt_cli.core.progress import Progress
from vgt_cli.pipeline.faults import as_vgt_error
from vgt_cli.project.paths import Project
from vgt_cli.studio import actions, importing
from vgt_cli.studio.activity import Jobs, Json, Pulse, outcome
from vgt_cli.studio.asked import Asked, bad_request
from vgt_cli.studio.browsing import Browser, overview
from vgt_cli.studio.listening import Booth, gains
from vgt_cli.studio.mirror import Mirror
from vgt_cli.studio.uploads import Uploads

Endpoint = Callable[[Request], Awaitable[Response]]
Work = Callable[[Project, Asked, Progress], Json]

_PAGE = Path(__file__).with_name("page")
# Not from `mimetypes`, which on Windows asks the registry and may call a script plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_MOST_BODY_BYTES = 1_000_000
_LONG_POLL_SECONDS = 20


def _reply(answer: Json, status: int = 200) -> Response:
    """With audio: the JSON, a line break, then the WAV."""
    wav = answer.pop("wav", None)
    text = json.dumps(answer, separators=(",", ":")).encode()
    if wav is None:
        return Response(text, status, media_type="application/json")
    return Response(text + b"\n" + wav, media_type="application/octet-stream")


async def _asked(request: Request) -> Asked:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MOST_BODY_BYTES:
            raise bad_request("the request is too large")
    return Asked.parse(body)


class Studio:
    def __init__(self, root: Path) -> None:
        self.is_stopping = False
        self._root, self._pulse = root, Pulse()
        self._mirror, self._jobs = Mirror(root, self._pulse), Jobs(root, self._pulse)
        self._uploads, self._booth = Uploads(root), Booth(root)
        self._browser = Browser(self._mirror.snapshot)
        self._files = {file.name: file for file in _PAGE.iterdir() if file.suffix in _TYPES}

    def application(self) -> Starlette:
        endpoints: dict[str, Endpoint] = {
            "state": self._state,
            "job": self._job,
            "upload": self._upload,
            "rows": self._quick(lambda asked: self._browsing().rows(asked)),
            "problems": self._quick(lambda asked: self._browsing().problems(asked)),
            "detail": self._quick(lambda asked: self._browsing().detail(asked)),
            "gains": self._quick(gains),
            "listen": self._quick(self._listen),
            "refresh": self._quick(lambda _: self._mirror.look_again()),
            "cancel": self._quick(lambda _: self._jobs.cancel()),
            "begin": self._quick(self._begin),
            "discard": self._quick(lambda asked: self._uploads.discard(asked.text("upload"))),
            "plan": self._slow("Planning the import", self._plan),
            "import": self._slow("Importing", self._import),
            "accept": self._slow("Accepting", actions.run_accept),
            "build": self._slow("Building", actions.run_build),
            "package": self._slow("Packaging", actions.run_package),
        }
        routes = [Route(f"/api/{name}", each, methods=["POST"]) for name, each in endpoints.items()]
        routes += [Route("/", self._file), Route("/{name}", self._file)]
        handlers = dict.fromkeys((VgtError, OSError, ClientDisconnect), self._refuse)
        return Starlette(routes=routes, exception_handlers=handlers, lifespan=self._lifespan)

    def stop(self) -> None:
        self.is_stopping = True
        self._jobs.cancel()

    @asynccontextmanager
    async def _lifespan(self, _: Starlette) -> AsyncIterator[None]:
        self._uploads.sweep()
        self._mirror.start()
        try:
            yield
        finally:
            for part in (self._jobs, self._mirror, self._uploads):
                await run_in_threadpool(part.close)

    async def _refuse(self, _: Request, failure: Exception) -> Response:
        found = [each._asdict() for each in as_vgt_error(failure, self._root).diagnostics]
        return _reply({"ok": False, "diagnostics": found}, 400 if isinstance(failure, UsageError) else 200)

    async def _file(self, request: Request) -> Response:
        if file := self._files.get(request.path_params.get("name", "index.html")):
            return Response(file.read_bytes(), media_type=_TYPES[file.suffix])
        return PlainTextResponse("not found", 404)

    def _quick(self, work: Callable[[Asked], Json | None]) -> Endpoint:
        async def endpoint(request: Request) -> Response:
            asked = await _asked(request)
            return _reply(await run_in_threadpool(outcome, self._root, lambda: work(asked) or {}))

        return endpoint

    def _slow(self, title: str, work: Work) -> Endpoint:
        def start(asked: Asked) -> Json:
            def run(progress: Progress) -> Json:
                return work(Project.open(self._root), asked, progress)

            return {"job": self._jobs.start(title, run, self._mirror.look_again)}

        return self._quick(start)

    async def _until(self, has_come: Callable[[], object]) -> None:
        deadline = time.monotonic() + _LONG_POLL_SECONDS
        while not (has_come() or self.is_stopping) and time.monotonic() < deadline:
            await asyncio.sleep(0.03)

    async def _state(self, request: Request) -> Response:
        """Answers when there is news."""
        asked = await _asked(request)
        await self._until(lambda: self._pulse.value != asked.count("pulse"))
        pulse, snapshot, job = self._pulse.value, self._mirror.snapshot, self._jobs.current
        state = {"ok": True, "pulse": pulse, "version": snapshot.version, "name": self._root.name}
        state |= {"job": job and job.shown, "reading": self._mirror.activity.shown}
        if snapshot.version != asked.count("version"):
            state["project"] = await run_in_threadpool(overview, snapshot)
        return _reply(state)

    async def _job(self, request: Request) -> Response:
        number, results = (await _asked(request)).count("job"), self._jobs.results
        if number not in results:
            raise bad_request("there is no such job")
        await self._until(lambda: results.get(number))
        return _reply(results.get(number) or {"ok": True, "job": number})

    async def _upload(self, request: Request) -> Response:
        # The server reads no more than the length that is declared, so checking that caps the file.
        length, query = request.headers.get("content-length", ""), request.query_params
        if not length.isdecimal() or "transfer-encoding" in request.headers:
            raise bad_request("an upload must say how long it is")
        await self._uploads.receive(
            query.get("upload", ""), query.get("path", ""), int(length), request.stream()
        )
        return _reply({"ok": True})

    def _browsing(self) -> Browser:
        if self._browser.snapshot is not (snapshot := self._mirror.snapshot):
            self._browser = Browser(snapshot)
        return self._browser

    def _listen(self, asked: Asked) -> Json:
        with self._jobs.turn() as progress:
            return self._booth.listen(self._mirror.snapshot, asked, progress)

    def _begin(self, asked: Asked) -> Json:
        return {"upload": self._uploads.begin(asked.count("size")), "read": [".wav", *LIPSYNC_SUFFIXES]}

    def _choices(self, asked: Asked) -> importing.Choices:
        upload, module, line, locale = (
            asked.optional(n, str) for n in ("upload", "module", "line", "locale")
        )
        folder = self._uploads.folder(upload) if upload else None
        sent = asked.optional("script", str)
        script = next(self._uploads.folder(sent).iterdir(), None) if sent else None
        return importing.Choices(
            folder, script, module, line, locale, asked.flag("new"), asked.flag("replace")
        )

    def _plan(self, project: Project, asked: Asked, progress: Progress) -> Json:
        return importing.preview(project, self._choices(asked), progress)

    def _import(self, project: Project, asked: Asked, progress: Progress) -> Json:
        platform = asked.optional("platform", str)
        result = importing.confirm(project, self._choices(asked), asked.text("seal"), platform, progress)
        # Files that were refused stay, for another try with other choices.
        if result.get("imported") and not result["refused"]:
            self._uploads.discard(asked.optional("upload", str) or "")
        return result
