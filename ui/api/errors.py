"""Every refusal has one shape: {"error": "The cause; the remedy."}."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from core import errors

STATUS_CODES: dict[type, int] = {
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.TooLargeError: 413,
    errors.InvalidInputError: 422,
    errors.UnavailableError: 503,
}


def refusal(status_code: int, message: str) -> JSONResponse:
    return JSONResponse({"error": message}, status_code)


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(errors.QuothError)
    def ours(_: Request, error: errors.QuothError) -> JSONResponse:
        kind = next(kind for kind in type(error).__mro__ if kind in STATUS_CODES)
        return refusal(STATUS_CODES[kind], str(error))

    @app.exception_handler(RequestValidationError)
    def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        problem = error.errors()[0]
        field = next(part for part in reversed(problem["loc"]) if isinstance(part, str))
        cause = problem["msg"].lower()
        return refusal(422, f"The request's `{field}` is wrong ({cause}); see /api/openapi.json.")

    @app.exception_handler(HTTPException)
    def protocol(_: Request, error: HTTPException) -> JSONResponse:
        return refusal(error.status_code, error.detail)
