PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench lock

demo: .venv/ready
	@exec $(BIN)/glitnir demo $(ARGS)

test: .venv/ready
	$(BIN)/pytest $(ARGS)

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	export GLITNIR_HOME=.venv/home && $(BIN)/mypy && $(BIN)/lint-imports --no-cache \
		&& $(BIN)/python manage.py makemigrations --check --dry-run

bench: .venv/ready
	$(BIN)/python -m benchmarks $(ARGS)

# Needs uv. Run it after editing the dependencies in pyproject.toml.
lock:
	uv pip compile -q --universal --generate-hashes --no-header --no-annotate --python-version 3.11 \
		pyproject.toml -o requirements.txt
	uv pip compile -q --universal --generate-hashes --no-header --no-annotate --python-version 3.11 \
		pyproject.toml --extra dev -c requirements.txt -o requirements-dev.txt

.venv/ready: pyproject.toml requirements-dev.txt
	@echo "Setting up .venv; the first time takes a minute or two."
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install -qq --disable-pip-version-check --require-hashes -r requirements-dev.txt
	@$(BIN)/pip install -qq --disable-pip-version-check --no-deps --no-build-isolation --editable .
	@touch $@
