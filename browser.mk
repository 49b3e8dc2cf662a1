# The tests that click through the pages in headless Chromium.
# Playwright only drives the system's Chromium, so it downloads no browser. CHROMIUM names another one.
CHROMIUM ?= chromium
AS_ROOT := $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: chromium test-browser

chromium:
	@command -v "$(CHROMIUM)" >/dev/null || command -v chromium-browser >/dev/null || { \
		$(AS_ROOT) apt-get update -qq && \
		$(AS_ROOT) env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
			chromium fonts-liberation; }

test-browser: $(VENV) chromium
	CHROMIUM="$(CHROMIUM)" $(PYTHON) -m pytest -m browser tests/play
