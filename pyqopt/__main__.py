"""`python -m pyqopt`."""

from pyqopt.cli.opt import main

main()
