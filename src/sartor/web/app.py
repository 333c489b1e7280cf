"""The web pages and the HTTP API as one application."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from sartor import report
from sartor.api.demo import DEMO_PHOTOS
from sartor.catalog.store import Catalog
from sartor.graders.grader import Grader
from sartor.outfit import MAX_ITEMS
from sartor.web import closet_routes, outfit_routes, pages, schemas
from sartor.web.failures import answer_errors
from sartor.web.guards import Guard
from sartor.web.limits import BodyLimits
from sartor.web.workroom import Workroom

_STATIC = Path(__file__).parent / "static"
_STYLE_SHEET = Path(report.__file__).parent / "templates" / "sartor.css"


def create_app(catalog: Catalog, grader: Grader, *, token: str | None = None) -> ASGIApp:
    """With a `token`, only its holders are served; without one, only this machine is."""
    app = FastAPI(
        title="Sartor",
        summary="Scores an outfit, says why, and says what to change.",
        version=version("sartor"),
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        form_limits={"max_files": MAX_ITEMS, "max_fields": MAX_ITEMS, "max_part_size": 16_384},
        generate_unique_id_function=lambda route: route.name,
        responses={
            "4XX": {"model": schemas.Failure, "description": "The request is refused."},
            "5XX": {"model": schemas.Failure, "description": "The server is busy, or failed."},
        },
    )
    app.state.room = Workroom(catalog, grader)
    for routes in (outfit_routes, closet_routes, pages):
        app.include_router(routes.router)

    @app.get("/health", tags=["Server"])
    async def health() -> schemas.Health:
        """Answers even when the server is busy, and needs no token."""
        return schemas.Health(status="ok")

    @app.get("/docs", include_in_schema=False)
    async def docs() -> FileResponse:
        return FileResponse(_STATIC / "docs.html")

    @app.get("/static/sartor.css", include_in_schema=False)
    async def style_sheet() -> FileResponse:
        return FileResponse(_STYLE_SHEET)

    app.mount("/static", StaticFiles(directory=_STATIC))
    app.mount("/drawings", StaticFiles(directory=DEMO_PHOTOS))
    app.mount("/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))
    if token:
        _describe_token(app)
    answer_errors(app, catalog.folder)
    return Guard(BodyLimits(app, upload_paths=("/api/items", "/api/explain/photos")), token)


def _describe_token(app: FastAPI) -> None:
    """The guard checks the token before routing, so FastAPI does not know of it."""
    description = app.openapi()
    description["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    description["security"] = [{"token": []}]
