PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements/pins.txt
PINS := pyproject.toml requirements/pins.txt

.PHONY: run test lint test-install benchmark

run: .venv/core.stamp
	$(BIN)/outply solve connect4 --position 444 --threads 2

test: .venv/dev.stamp
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest --numprocesses auto --dist worksteal -m "not install"

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-install: .venv/dev.stamp
	$(BIN)/pytest --numprocesses auto -m install

benchmark: .venv/py-draughts .venv/peers.stamp .venv/dev.stamp
	$(BIN)/python -m compileall -q src
	$(BIN)/python -m benchmarks $(ARGS)

.venv/core.stamp: $(PINS)
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

.venv/%.stamp: requirements/%.txt .venv/core.stamp
	$(INSTALL) --requirement $<
	touch $@

# It has the same import name as pydraughts, so it is kept apart.
.venv/py-draughts: | .venv/core.stamp
	$(INSTALL) --target $@ py-draughts
