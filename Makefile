PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements/pins.txt
PINS := pyproject.toml requirements/pins.txt

# The tests that lean hardest on Python's bytecode and its numbers.
CORE := tests/core/test_contract.py tests/native/test_compiler.py tests/native/test_fallback.py \
	tests/native/test_numbers.py tests/native/compiler/test_language.py \
	tests/native/compiler/test_library_tables.py tests/test_docs.py::test_python_examples[README.md] \
	tests/core/test_identity.py::test_no_edit_of_the_rules_gets_a_stored_answer \
	tests/core/test_identity.py::test_an_engine_notices_changes_that_leave_the_class_alone \
	tests/core/test_identity.py::test_an_engine_keeps_its_table_while_nothing_changes

.PHONY: run serve test test-core lint test-install docs benchmark

run: .venv/core.stamp
	$(BIN)/outply solve connect4 --position 444 --threads 2

serve: .venv/core.stamp
	$(BIN)/outply serve $(ARGS)

test: .venv/dev.stamp
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest --numprocesses auto --dist worksteal --durations 25 -m "not install"

# With any PYTHON, and unpinned: a new Python has wheels only of new versions.
test-core:
	$(PYTHON) -m venv --clear .venv-core
	$(BIN:.venv/%=.venv-core/%)/python -m pip install --quiet --editable . pytest pytest-xdist
	$(BIN:.venv/%=.venv-core/%)/pytest --numprocesses auto --dist worksteal $(CORE)

lint: .venv/dev.stamp .venv/extras.stamp node_modules/.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx eslint src

test-install: .venv/dev.stamp
	$(BIN)/pytest --numprocesses auto -m install

docs: .venv/dev.stamp
	$(BIN)/mkdocs build

benchmark: .venv/py-draughts .venv/peers.stamp .venv/extras.stamp .venv/dev.stamp
	$(BIN)/python -m compileall -q src
	$(BIN)/python -m benchmarks $(ARGS)

.venv/core.stamp: $(PINS)
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

.venv/%.stamp: requirements/%.txt .venv/core.stamp
	$(INSTALL) --requirement $<
	touch $@

node_modules/.stamp: package.json
	npm install --silent
	touch $@

# It has the same import name as pydraughts, so it is kept apart.
.venv/py-draughts: | .venv/core.stamp
	$(INSTALL) --target $@ py-draughts
