"""What the `ray` subcommands of both command lines share."""

from collections.abc import Callable
from typing import Annotated, Any

from typer import Argument, Option

from .console import note
from .errors import InputError

Inputs = Annotated[
    list[str], Argument(metavar="INPUT...", help="JSON Lines or Parquet: files, folders or URIs.")
]
Output = Annotated[str, Option(metavar="DIR", help="A new or empty folder for the results.")]
Parquet = Annotated[bool, Option("--parquet", help="Write Parquet, not JSON Lines.")]
Address = Annotated[str | None, Option(help="A cluster to join, in place of a local Ray.")]
Workers = Annotated[int | None, Option(min=1, metavar="N", help="Actors; one a CPU by default.")]


def run_ray_command(
    make_job: Callable[[], Any], inputs: list[str], output: str, **options: Any
) -> None:
    """Call `ray_jobs.run_on_ray`, and say how it went."""
    from .ray_jobs import run_on_ray

    rows, errors = run_on_ray(make_job, inputs, output, **options)
    if errors:
        raise InputError(f'{output}: {errors:,} of the {rows:,} rows written have an "error"')
    note(f"{output}: {rows:,} rows written")
