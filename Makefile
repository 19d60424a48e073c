# Each target sets up what it needs, in .venv.
PYTHON ?= $(shell command -v python3.11 || command -v python3)
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: test demo lint docs clean

test: $(VENV)/ready
	$(BIN)/pytest -q -n auto
	$(BIN)/lit -sv test

demo: $(VENV)/ready
	PATH="$(abspath $(BIN)):$$PATH" sh examples/demo.sh

lint: $(VENV)/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict

docs: $(VENV)/ready
	$(BIN)/python docs/generate.py

$(VENV)/ready: pyproject.toml setup.py
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable '.[test,lint]'
	touch $@

clean:
	rm -rf $(VENV) build dist *.egg-info
