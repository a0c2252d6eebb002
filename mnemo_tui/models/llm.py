"""A client for any OpenAI-compatible chat endpoint, which gives up quickly on a failing one."""

import json
import os
import threading
import urllib.error
import urllib.request
from concurrent.futures import Future
from datetime import datetime, timedelta
from http.client import HTTPException
from ipaddress import ip_address
from urllib.parse import urlsplit

from mnemo_tui.core.config import LlmSettings
from mnemo_tui.core.errors import MnemoError
from mnemo_tui.core.times import Clock

_FAILURES_TO_PAUSE = 3
_PAUSE = timedelta(seconds=30)
_MAX_REPLY_BYTES = 1_000_000


class LlmError(MnemoError):
    """The language model gave no usable answer."""


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """Refuses every redirect.

    A redirect would carry the key and the memories to an address the user never chose.
    """

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def _is_local(url: str) -> bool:
    """Tell whether the endpoint is on this machine, so that no proxy may see its prompts."""
    host = (urlsplit(url).hostname or "").rstrip(".")
    try:
        address = ip_address(host.removeprefix("::ffff:"))
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


class Breaker:
    """Pauses the questions to the language model for a while after failures in a row."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._failures = 0
        self._paused_until: datetime | None = None

    @property
    def is_paused(self) -> bool:
        return self._paused_until is not None and self._clock() < self._paused_until

    def note_outcome(self, *, usable: bool) -> None:
        self._failures = 0 if usable else self._failures + 1
        if self._failures >= _FAILURES_TO_PAUSE:
            self._paused_until = self._clock() + _PAUSE


class Endpoint:
    def __init__(self, settings: LlmSettings) -> None:
        self._settings = settings

    def ask(self, instruction: str, material: str, seconds: float) -> str:
        # A socket's timeout restarts with every byte; only a second thread bounds the whole wait.
        answer: Future[str] = Future()

        def fetch() -> None:
            try:
                answer.set_result(self._post(instruction, material))
            except LlmError as error:
                answer.set_exception(error)

        threading.Thread(target=fetch, daemon=True).start()
        try:
            return answer.result(seconds)
        except TimeoutError:
            raise LlmError(f"no answer within {seconds:.3g} s") from None

    def _post(self, instruction: str, material: str) -> str:
        try:
            request = self._request(instruction, material)
            proxies = urllib.request.ProxyHandler({} if _is_local(request.full_url) else None)
            opener = urllib.request.build_opener(_NoRedirects, proxies)
            with opener.open(request, timeout=self._settings.timeout_seconds) as response:
                body = response.read(_MAX_REPLY_BYTES)
        except urllib.error.HTTPError as error:
            error.close()
            raise LlmError(f"the endpoint answered HTTP {error.code}") from None
        except (OSError, HTTPException) as error:
            raise LlmError(f"the endpoint cannot be reached: {error}") from None
        except ValueError:  # Its message may quote the key.
            raise LlmError("llm.base_url or the key holds characters that HTTP forbids") from None
        try:
            return str(json.loads(body)["choices"][0]["message"]["content"].strip())
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise LlmError("the endpoint's reply is not a chat completion") from None

    def _request(self, instruction: str, material: str) -> urllib.request.Request:
        settings = self._settings
        if not settings.base_url.startswith(("http://", "https://")):
            raise LlmError("llm.base_url must start with http:// or https://")
        messages = [
            {"role": "system", "content": instruction},
            {"role": "user", "content": material},
        ]
        headers = {"Content-Type": "application/json"}
        if key := os.environ.get(settings.api_key_env):
            headers["Authorization"] = f"Bearer {key}"
        return urllib.request.Request(
            settings.base_url.rstrip("/") + "/chat/completions",
            json.dumps({"model": settings.model, "messages": messages}).encode(),
            headers,
        )
