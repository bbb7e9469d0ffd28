PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint screenshots pins system-libraries

run: .venv/run.stamp system-libraries
	$(BIN)/python main.py $(ARGS)

test: lint system-libraries
	$(BIN)/python -m pytest -n auto --dist worksteal -q

lint: .venv/dev.stamp
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	rm -rf build/linked && mkdir -p build/linked/roadjury
	ln -s $(abspath $(wildcard roadjury/*) main.py cli engine gui resources sessions) build/linked/roadjury
	$(BIN)/mypy
	cd build/linked && $(abspath $(BIN))/lint-imports --no-logo --config $(CURDIR)/pyproject.toml

screenshots: .venv/run.stamp system-libraries
	@sh scripts/debian-packages.sh xauth xvfb
	xvfb-run --auto-servernum --server-args "-screen 0 1366x768x24" $(BIN)/python -m scripts.screenshots

# Rewrites the pinned versions from pyproject.toml.
pins: .venv/dev.stamp
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o requirements/run.txt
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml --extra cluster --group dev -c requirements/run.txt -o requirements/dev.txt

system-libraries:
	@sh scripts/debian-packages.sh $$(cat requirements/debian.txt)

$(BIN)/pip:
	@$(PYTHON) -c "import ensurepip" 2>/dev/null || sh scripts/debian-packages.sh python3-venv
	$(PYTHON) -m venv .venv

.venv/%.stamp: requirements/%.txt | $(BIN)/pip
	$(BIN)/python -m pip install -q -r $<
	touch $@

-include packaging/targets.mk
