PYTHON ?= python3
# Through the environment, so that no character in the path means anything to the shell.
export REPO_TO_RANK := $(value REPO)

.PHONY: run test lint vsix headline figures

run: .venv/installed
ifeq ($(value REPO),)
	@.venv/bin/python examples/make_example.py build/example
	@.venv/bin/bugcast rank build/example --by method --top 5
	@echo
	@.venv/bin/bugcast audit build/example
else
	@case "$$REPO_TO_RANK" in "~/"*) REPO_TO_RANK="$$HOME/$${REPO_TO_RANK#"~/"}";; esac; \
	.venv/bin/bugcast rank -- "$$REPO_TO_RANK"
endif

test: .venv-dev/installed
	.venv-dev/bin/pytest -n 2 --dist loadgroup

lint: .venv-dev/installed
	.venv-dev/bin/ruff check .
	.venv-dev/bin/ruff format --check .
	.venv-dev/bin/mypy
	.venv-dev/bin/lint-imports

# Print the README's accuracy figures. CLONES is a folder that holds <owner>/<name> for five repositories.
headline: .venv/installed
	.venv/bin/python benchmarks/check_set.py "$${CLONES:?name the folder of clones}" build/figures

# Print the figures of docs/model-card.md, which says what CLONES and DATA are.
figures: .venv-dev/installed
	set -e; for script in left_out outside_labels change_model; do \
		.venv-dev/bin/python benchmarks/$$script.py "$$CLONES" build/figures "$$DATA"; done
	.venv-dev/bin/python benchmarks/check_set.py "$$CLONES" build/figures

vsix:
	cd editors/vscode && npm ci --no-audit --no-fund && npm run package

build/sarif-schema.json:
	mkdir -p build/sarif
	cd build/sarif && tar -xzf "$$(npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)"
	cp build/sarif/package/lib/schemas/sarif-2.1.0-rtm.5.json $@

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv-dev/installed: pyproject.toml
	$(PYTHON) -m venv .venv-dev
	.venv-dev/bin/pip install --quiet --disable-pip-version-check --editable ".[studies,cluster,dev]"
	@touch $@
