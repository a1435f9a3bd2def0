import re
import shlex
from pathlib import Path
from string import Template

import click

from evidence.formats.errors import BadInput
from evidence.formats.language import gettext as _
from glitnir.assets import ASSETS
from glitnir.cli.output import say


@click.command()
@click.argument("folder", default="architecture", type=click.Path(file_okay=False, path_type=Path))
@click.option("--name", help="The service's name. Left out, that of the current folder.")
@click.option("--owner", default="platform", show_default=True, help="The group that owns it.")
def init(folder: Path, name: str | None, owner: str) -> None:
    """Write a small graph and catalog to start from, in FOLDER (./architecture)."""
    import msgspec

    from evidence.formats.catalog import CatalogDocument

    names = {"name": _slug(name or Path.cwd().name), "owner": _slug(owner)}
    files = {
        folder / file: Template(
            (ASSETS / "templates" / "init" / file).read_text("utf-8")
        ).substitute(names)
        for file in ("graph.yaml", "catalog.yaml")
    }
    schema = msgspec.json.encode(msgspec.json.schema(CatalogDocument))
    files[folder / "catalog.schema.json"] = msgspec.json.format(schema).decode() + "\n"
    for path in filter(Path.exists, files):
        cause = _("This file exists, and init overwrites nothing.")
        raise BadInput("file_exists", cause, _("Name another folder."), str(path))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, text in files.items():
            path.write_text(text, "utf-8")
            say(_("Wrote %(path)s") % {"path": path})
    except OSError as error:
        raise BadInput(
            "unwritable", f"{error.strerror}.", _("Name another folder."), str(folder)
        ) from None
    where = shlex.quote(str(folder))
    say(
        f"\n{click.style(_('Next:'), bold=True)}\n"
        f"  glitnir check plan.json --rules {where}\n"
        f"  glitnir publish {where}\n"
        f"  glitnir review plan.json --target {names['name']} --environment production "
        "--key first --actor me"
    )


def _slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text.lower())[:63].strip("-") or "service"
