PYTHON ?= python3
VERSION := $(shell cat .python-version)
BIN := .venv/bin
PY := $(BIN)/python
# Tests and builds run one process a core, so more threads would only contend.
export OPENBLAS_NUM_THREADS ?= 1
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: help book serve lab test quick lint refresh bench pdf slides offline release grade mark student-edition lock clean

help: ## List these commands
	@awk -F ':.*## ' '/^[a-z-]+:.*## /{printf "  make %-16s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

book: .venv/reader ## Build the site into _build/html
	$(PY) -m tooling.site build

serve: book ## Build the site and open it
	$(PY) -m tooling.site serve

lab: .venv/reader ## Open the notebooks in JupyterLab
	$(BIN)/jupyter lab --LabApp.default_url=/lab/tree/chapters

test: .venv/dev ## Run every test
	$(PY) -m pytest -n auto --dist loadscope

quick: .venv/dev ## Test the library, practice and structure, with no kernel, browser or build
	$(PY) -m pytest -n auto --dist loadscope -m "not slow" -q \
		--ignore=tests/assignments --ignore=tests/browser --ignore=tests/exams

lint: .venv/dev ## Check style and types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

refresh: .venv/dev ## Rerun the chapters and store their text outputs (one: PAGES=chapters/…)
	$(PY) -m tooling.notebooks refresh $(PAGES)

bench: .venv/dev ## Measure speed beside the alternatives (one: ONLY=intervals)
	$(PY) -m benchmarks $(ONLY)

pdf: .venv/dev book ## Print the whole book as one PDF, and link it from the site
	$(PY) -m tooling.site pdf

slides: .venv/dev book ## Print each lecture's slides as a PDF, in _build/slides
	$(PY) -m tooling.slides

offline: book ## Zip the site for reading offline, and link the zip from it
	$(PY) -m tooling.site offline

lock: ## Pin the newest versions that pyproject.toml allows (needs uv)
	$(LOCK) --extra lab --extra book -o requirements.txt
	$(LOCK) --extra grading -c requirements.txt -o requirements-grading.txt
	$(LOCK) --extra dev -c requirements.txt -c requirements-grading.txt -o requirements-dev.txt
LOCK = uv pip compile pyproject.toml --quiet --upgrade --universal --python-version $(VERSION) --no-annotate --custom-compile-command "make lock"

clean: ## Remove the built site
	rm -rf _build

.venv/reader: requirements.txt pyproject.toml .python-version
	@test ! -x $(PY) || $(PY) -c '$(call NEW_ENOUGH,.venv,Delete .venv and run this again)'
	@test -x $(PY) || $(PYTHON) -c '$(call NEW_ENOUGH,$(PYTHON),$(INSTALL_PYTHON))'
	test -x $(PY) || $(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }
	$(PY) -m pip install --quiet -r requirements.txt -e .
	touch $@

NEW_ENOUGH = import sys; sys.version_info >= tuple(map(int, "$(VERSION)".split("."))) or sys.exit( \
	"This needs Python $(VERSION) or later, and $(1) is %d.%d. $(2)" % sys.version_info[:2])
INSTALL_PYTHON = Install it and name it, as in: make book PYTHON=python$(VERSION)

.venv/dev .venv/grading: .venv/%: requirements-%.txt .venv/reader
	$(PY) -m pip install --quiet -r $<
	touch $@

# The instructor's commands; the student edition has none.
-include assignments/instructor.mk
