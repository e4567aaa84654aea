"""What a request must pass before any route sees it: its host, its token and its size."""

import asyncio
import hmac
import os
import re

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from akh.server.settings import Settings
from kg.remote.client import is_loopback


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        try:
            self._admit(scope, headers)
            waiting = [await self._whole_body(headers, receive)]
        except HTTPException as refusal:
            reply = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
            return await reply(scope, receive, send)

        async def again() -> Message:
            return waiting.pop() if waiting else await receive()

        return await self._app(scope, again, send)

    def _admit(self, scope: Scope, headers: Headers) -> None:
        """A web page can point its own name at loopback, but it cannot choose its Host."""
        token, host = self._settings.token, re.sub(r":\d*$", "", headers.get("host", ""))
        if not token and not is_loopback(host):
            raise HTTPException(421, "without a token, the Host must be localhost or its address")
        scheme, _, given = headers.get("authorization", "").partition(" ")
        scope["is_trusted"] = not token or (
            scheme.lower() == "bearer"
            and hmac.compare_digest(given.strip().encode("latin-1"), os.fsencode(token))
        )
        if not scope["is_trusted"] and scope["path"] != "/health":
            raise HTTPException(401, "a bearer token is needed", {"WWW-Authenticate": "Bearer"})

    async def _whole_body(self, headers: Headers, receive: Receive) -> Message:
        largest, closing = self._settings.largest_body, {"Connection": "close"}
        too_large = HTTPException(413, f"a request may have {largest >> 10} kB", closing)
        if (length := headers.get("content-length", "")).isdecimal() and float(length) > largest:
            raise too_large
        body, has_more = b"", True
        try:
            async with asyncio.timeout(self._settings.seconds):
                while has_more:
                    message = await receive()
                    body, has_more = (
                        body + message.get("body", b""),
                        message.get("more_body", False),
                    )
                    if len(body) > largest:
                        raise too_large
        except TimeoutError:
            raise HTTPException(408, "the request's body came too slowly", closing) from None
        return {"type": "http.request", "body": body}
