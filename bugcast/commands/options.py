"""The options that commands share."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path, readable=False)
FOLDER = click.Path(path_type=Path, exists=True, file_okay=False)

model_option = click.option(
    "--model", type=PATH, metavar="FILE", help="A model file, or `cnn-mlp` for the network alone."
)
