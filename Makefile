PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
MODEL := hf:HuggingFaceTB/SmolLM2-135M-Instruct

.PHONY: demo test lint bench

demo: .venv/local
	$(BIN)/hoofbeats run sample --model '$(MODEL),max_tokens=64,label=SmolLM2-135M' --study hoofbeats-demo
	$(BIN)/hoofbeats report --study hoofbeats-demo --out hoofbeats-demo/report.html

test: .venv/dev
	$(BIN)/python -m pytest --quiet --numprocesses 2 --dist loadfile

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev
	$(PIP) --requirement bench/requirements.txt
	$(PYTHON) -m venv .venv-inspect
	.venv-inspect/bin/pip install --quiet inspect_ai==0.3.299 openai==3.77.0
	$(BIN)/python bench/everything.py

# PyTorch goes first and alone, so that nothing else chooses its build.
.venv/local: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) torch==2.13.0
	$(PIP) --editable '.[local]'
	touch $@

.venv/dev: .venv/local requirements-dev.txt
	$(PIP) --requirement requirements-dev.txt
	touch $@
