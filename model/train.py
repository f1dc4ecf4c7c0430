"""Train a model offline. `python model/train.py --help` lists the options."""

import sys

from colicast_service.cli import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]], prog_name="colicast")
