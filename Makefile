PYTHON ?= python3
BIN := .venv/bin
WINE_TESTS := tests/test_main_job.py tests/test_busy_files_and_pipes.py \
  tests/filesync/test_linking.py::test_two_spellings_are_one_link_where_the_disk_takes_them_for_one_file

.PHONY: run test check test-external test-wine model

run: model  ## Open the app
	@$(BIN)/mnemo

test: .venv/ready  ## Run the tests
	-@$(BIN)/mnemo model download --judge
	$(BIN)/pytest -n auto

check: .venv/ready  ## Lint, format, types and import rules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-external: model  ## Test against real agents, servers and a browser; needs npm and Chromium
	$(BIN)/pytest -m external

test-wine: model  ## Run the main job and more on Windows Python; scripts/wine.sh says what it needs
	scripts/wine.sh -q $(WINE_TESTS)

# Without a network the app still opens and searches by keywords.
model: .venv/ready
	-@$(BIN)/mnemo model download

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
