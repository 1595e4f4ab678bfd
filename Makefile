PYTHON ?= python3
# Through the environment, so that no character in the path means anything to the shell.
export REPO_TO_RANK := $(value REPO)

.PHONY: run test lint vsix

run: .venv/installed
ifeq ($(value REPO),)
	@.venv/bin/python examples/make_example.py build/example
	@.venv/bin/bugcast rank build/example --by method --top 5
else
	@case "$$REPO_TO_RANK" in "~/"*) REPO_TO_RANK="$$HOME/$${REPO_TO_RANK#"~/"}";; esac; \
	.venv/bin/bugcast rank -- "$$REPO_TO_RANK"
endif

test: .venv-dev/installed
	.venv-dev/bin/pytest -n 2

lint: .venv-dev/installed
	.venv-dev/bin/ruff check .
	.venv-dev/bin/ruff format --check .
	.venv-dev/bin/mypy

vsix:
	cd editors/vscode && npm ci --no-audit --no-fund && npm run package

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv-dev/installed: pyproject.toml
	$(PYTHON) -m venv .venv-dev
	.venv-dev/bin/pip install --quiet --disable-pip-version-check --editable ".[studies,dev]"
	@touch $@
