# The npm package. These targets need Node 20.19, and one test needs Chromium.

TYPESCRIPT := clients/typescript
DEMO_RECEIVER := internal/app/live/page/receiver.js

.PHONY: typescript test-typescript test-firefox demo-receiver

$(TYPESCRIPT)/node_modules: $(TYPESCRIPT)/package-lock.json
	cd $(TYPESCRIPT) && npm ci --ignore-scripts
	touch $@

typescript: $(TYPESCRIPT)/node_modules
	rm -rf $(TYPESCRIPT)/dist
	cd $(TYPESCRIPT) && npm run build

test-typescript: typescript
	cd $(TYPESCRIPT) && npm test --ignore-scripts && npm run lint
	@cmp -s $(TYPESCRIPT)/dist/receiver.js $(DEMO_RECEIVER) || { echo '$(DEMO_RECEIVER) is stale: run "make demo-receiver"'; exit 1; }

test-firefox: typescript ## the receiver, the live page and the report in Debian's firefox-esr; not run in CI
	cd $(TYPESCRIPT) && npm run test-firefox

demo-receiver: typescript ## the copy that "mlreckon demo --serve" embeds, so that it needs no Node
	cp $(TYPESCRIPT)/dist/receiver.js $(DEMO_RECEIVER)
