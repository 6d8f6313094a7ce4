# Each target first installs what it needs and the machine lacks (scripts/setup).

MINIJVM := $(or $(CARGO_TARGET_DIR),target)/release/minijvm
EXAMPLE := java-fixtures/diagnose/early-read-through-cycle
# Expanded in recipes, after set-up has run.
JDK = $(shell scripts/jdk-home)

.PHONY: run build test test-release test-install lint stress races soak together scaling random mutants fuzz bench compare forecasts sequences dist libraries arm lint-arm test-arm

run: build ## Explain the initialization order of an example
	"$(JDK)/bin/javac" --release 17 -d target/example $(EXAMPLE)/Main.java
	$(MINIJVM) explain --java-home "$(JDK)" target/example/Main.class

build: ## Build target/release/minijvm
	@scripts/setup
	cargo build --locked --release -p minijvm

libraries:
	@scripts/setup libraries

# The debug build dispatches from a loop and checks its assertions; the release build chains tail calls.
test: libraries ## Run the tests on the debug build, with one JDK
	@scripts/setup browser
	MINIJVM_TEST_JDKS="$(JDK)" cargo test --locked --workspace

# Tests that only suit the release build are marked as ignored, and run one at a time, since races need the cores.
test-release: libraries build ## Run the tests on the release build, with each JDK that is installed
	@scripts/setup browser
	cargo test --locked --workspace --lib -- every_class_of_each_jdk every_native_of_java_base
	MINIJVM_TEST_BINARY=$(MINIJVM) cargo test --locked --workspace --test fixtures --test product
	MINIJVM_TEST_BINARY=$(MINIJVM) cargo test --locked --workspace --test product -- --ignored --test-threads=1

test-install: build ## Install with cargo and from the archive, and run both outside the checkout
	scripts/test-install

lint: ## Check formatting, clippy, the API docs and the types in the stepper's script
	@scripts/setup typescript
	tsc -p crates/study/src/trace/page
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc --locked --workspace --no-deps

arm: ## Cross-build for AArch64, and leave target/arm/minijvm, which runs that under an emulator
	scripts/arm build

lint-arm: ## Check the AArch64 build with clippy
	scripts/arm lint

test-arm: ## Read the AArch64 build's machine code, and run the fixtures and the JNI tests on it under an emulator
	scripts/arm test

stress: libraries build ## Run every fixture under collector stress with heap checking, while method bodies are replaced, and with no code and all code optimized
	MINIJVM_GC_STRESS=20000 MINIJVM_GC_VERIFY=1 MINIJVM_TEST_BINARY=$(MINIJVM) cargo test --locked --workspace --test fixtures jdk
	MINIJVM_CODE_STRESS=200 MINIJVM_TEST_BINARY=$(MINIJVM) cargo test --locked --workspace --test fixtures jdk
	MINIJVM_OPTIMIZE=none MINIJVM_TEST_BINARY=$(MINIJVM) cargo test --locked --workspace --test fixtures jdk
	MINIJVM_OPTIMIZE=all MINIJVM_TEST_BINARY=$(MINIJVM) cargo test --locked --workspace --test fixtures jdk

RACE_SECONDS ?= 1200
RACE_SEED ?= 0
races: build ## Run seeded racing programs for twenty minutes
	@scripts/setup jdks
	MINIJVM_TEST_RACE_SECONDS=$(RACE_SECONDS) MINIJVM_TEST_RACE_SEED=$(RACE_SEED) MINIJVM_TEST_BINARY=$(MINIJVM) \
		cargo test --locked --workspace --test product races::no_race -- --ignored --nocapture

SOAK_SECONDS := 150
soak: build ## Allocate, lock, throw and drop loaders on platform and virtual threads in a small heap, for ten minutes
	@scripts/setup jdks
	MINIJVM_TEST_SOAK_SECONDS=$(SOAK_SECONDS) MINIJVM_TEST_BINARY=$(MINIJVM) \
		cargo test --locked --workspace --test fixtures soak:: -- --nocapture --test-threads=1

TOGETHER_JDK := 25
together: export MINIJVM_TEST_TOGETHER := 1
together: libraries build ## Run the fixtures, random programs, races and soak with every mechanism of the VM at once
	@scripts/setup jdks
	MINIJVM_TEST_BINARY=$(MINIJVM) cargo test --locked --workspace --test fixtures together::jdk$(TOGETHER_JDK)
	$(MAKE) random SEEDS=0..1000
	$(MAKE) races soak

scaling: build ## Time the collector at ten times the live heap, ten times the allocation, two threads, and many idle ones
	@scripts/setup jdks
	"$$(scripts/jdk-home 21)/bin/javac" -d target/scaling benches/scaling/*.java
	@for run in "Scaling 20 500 1" "Scaling 200 500 1" "Scaling 20 5000 1" "Scaling 20 500 2" \
		"Idle crowd 100000" "Idle crowd 1000000" "Idle platform 0" "Idle platform 10000" "Idle virtual 10000" \
		"Idle frames 10000" "Idle loaders 40000"; do \
		$(MINIJVM) --java-home "$$(scripts/jdk-home 21)" -Xmx2g -cp target/scaling $$run || exit; \
	done

SEEDS := 0..5000
random: build ## Compare seeded random programs with java
	MINIJVM_TEST_SEEDS=$(SEEDS) MINIJVM_TEST_BINARY=$(MINIJVM) cargo test --locked --workspace --test product random_programs -- --nocapture

MUTANTS := 10000
mutants: libraries build ## Compare verdicts on damaged classes with java's
	MINIJVM_TEST_MUTANTS=$(MUTANTS) MINIJVM_TEST_BINARY=$(MINIJVM) cargo test --locked --workspace --test fixtures verifier:: -- --nocapture

SECONDS := 600
TARGETS := parser class bytecode jimage jar attach words
fuzz: ## Run each fuzz target for ten minutes
	@scripts/setup
	scripts/fuzz $(SECONDS) $(TARGETS)

bench: ## Run the criterion benchmarks
	@scripts/setup
	JAVA_HOME="$(JDK)" cargo bench --locked -p minijvm-benches

COMPARE := --chart docs/comparison.svg
compare: build ## Time minijvm beside the installed JVMs, and draw docs/comparison.svg; COMPARE=long times only that suite
	@scripts/setup libraries peers
	MINIJVM_TEST_BINARY=$(MINIJVM) cargo run --locked -p minijvm-benches --bin compare -- $(COMPARE)

forecasts: build ## List anew what each installed JDK first runs, for the spare processor to get ready
	MINIJVM_TEST_BINARY=$(MINIJVM) cargo run --locked -p minijvm-benches --bin forecasts

sequences: build ## Choose the fused instruction sequences anew from profiles
	@scripts/setup training
	MINIJVM_TEST_BINARY=$(MINIJVM) cargo run --locked -p minijvm-benches --bin sequences

dist: build ## Pack minijvm with a Java runtime into target/dist/
	scripts/dist
