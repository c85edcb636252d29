#!/usr/bin/env bash
# What the workflows run: actions.sh live | ingest | work | maintenance. Every input arrives in the environment.
set -euo pipefail
cd "$(dirname "$0")/.."
umask 077

job=$1
cache=${INBOXOS_RUNNER_CACHE:-${RUNNER_TOOL_CACHE:-$HOME/.cache}/inboxos}
summary=${GITHUB_STEP_SUMMARY:-/dev/null}
export INBOXOS_EPHEMERAL=true INBOXOS_HOME=$cache/home PYTHONPATH=$PWD/pipelines

refuse() {
    echo "$1" | tee -a "$summary" >&2
    exit 2
}

find_python() {
    for candidate in python3 python3.14 python3.13 python3.12 python3.11; do
        if "$candidate" -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    refuse "This runner has no Python 3.11 or newer with venv. Install one (on Debian: python3 and python3-venv)."
}

# Only the dependencies are installed, once for each set of versions. The code runs from the checkout.
install() {
    local system requirements venv
    system=$(find_python)
    requirements=$("$system" -c '
import os, tomllib
project = tomllib.load(open("pyproject.toml", "rb"))["project"]
drivers = ("postgres", "mariadb") if os.environ.get("TABLES_URL") else ()
print(*project["dependencies"], *(each for name in drivers for each in project["optional-dependencies"][name]), sep="\n")')
    venv=$cache/venv-$({ "$system" -VV; echo "$requirements"; cat constraints.txt; } | sha256sum | cut -c1-16)
    mkdir -p "$cache"
    (
        flock 9
        if [[ ! -e $venv/finished ]]; then
            echo "Installing the dependencies."
            "$system" -m venv --clear "$venv"
            "$venv/bin/python" -m pip install --quiet --disable-pip-version-check -c constraints.txt -r <(echo "$requirements")
            touch "$venv/finished"
        fi
    ) 9>"$cache/install.lock"
    python=$venv/bin/python
}

live() {
    if [[ -z ${IMAP_HOST:-}${IMAP_USER:-} && ${GITHUB_EVENT_NAME:-} == schedule ]]; then
        "$python" -m inboxos process # With no mailbox, the cron still works off an import's backlog.
    else
        "$python" pipelines/live_pipeline.py
    fi
}

ingest() {
    local flags=(--archive-only)
    [[ ${RESTART:-} != true ]] || flags+=(--restart)
    "$python" pipelines/historical_pipeline.py "${flags[@]}"
}

work() {
    # The workers may take every runner, leaving none for the cron. So the first one fetches new mail, which goes first.
    if [[ $WORKER == 1 && -n ${IMAP_HOST:-} ]]; then
        while sleep 120; do
            GITHUB_STEP_SUMMARY='' "$python" -m inboxos poll --archive-only --time-budget 1m || true
        done >"pipelines/_artifacts/polls-$$.log" 2>&1 &
        fetcher=$!
        trap 'kill "$fetcher"' EXIT
    fi
    "$python" -m inboxos process
}

maintenance() {
    local keys flags=()
    read -ra keys <<<"${KEYS:-}"
    case ${TASK:-} in
    replay)
        [[ -z ${MODULE:-} ]] || flags+=(--module "$MODULE")
        [[ ${STALE:-} != true ]] || flags+=(--stale)
        "$python" -m inboxos replay "${flags[@]}" -- "${keys[@]}"
        return
        ;;
    retry) flags=(-- "${keys[@]}") ;;
    setup | doctor | status | failures | verify) ;;
    *) refuse "The task must be setup, doctor, status, failures, retry, replay or verify." ;;
    esac
    [[ ${DRY_RUN:-} != true ]] || refuse "Only replay has a dry run."
    "$python" -m inboxos "$TASK" "${flags[@]}" 2>&1 | tee >(sed 's/^/    /' >>"$summary")
}

if [[ ${GITHUB_EVENT_NAME:-} == schedule && -z ${IMAP_HOST:-}${SEAWEEDFS_S3_ENDPOINT:-} ]]; then
    echo "No secrets are set, so there is nothing to do. See docs/actions.md." | tee -a "$summary"
    exit 0
fi
[[ ${WORKERS:-1} =~ ^[1-8]$ ]] || refuse "workers must be a number from 1 to 8."
install
mkdir -p pipelines/_artifacts
"$job" 2>&1 | tee "pipelines/_artifacts/$job-$(date -u +%Y%m%dT%H%M%S)-$$.log"
