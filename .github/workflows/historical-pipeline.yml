name: Historical pipeline

on:
  workflow_dispatch:
    inputs:
      mbox_object_key:
        description: The object or prefix to import, such as eml/historical/takeout.mbox
        type: string
      start_offset_override:
        description: Read the mbox again from this byte
        type: string
      batch_size:
        description: Checkpoint after this many mails
        type: string
      restart:
        description: Scan from the start; finished mail stays done
        type: boolean
        default: false
      dry_run:
        description: Show what would be done, and write nothing
        type: boolean
        default: false
      workers:
        description: How many jobs share the backlog, from 1 to 8
        type: string
        default: "1"

permissions:
  contents: read

env:
  IMAP_HOST: ${{ secrets.IMAP_HOST || vars.IMAP_HOST }}
  IMAP_PORT: ${{ secrets.IMAP_PORT || vars.IMAP_PORT }}
  IMAP_USER: ${{ secrets.IMAP_USER || vars.IMAP_USER }}
  IMAP_PASSWORD: ${{ secrets.IMAP_PASSWORD }}
  IMAP_USE_SSL: ${{ secrets.IMAP_USE_SSL || vars.IMAP_USE_SSL }}
  IMAP_CA_FILE: ${{ secrets.IMAP_CA_FILE || vars.IMAP_CA_FILE }}
  IMAP_MAILBOX: ${{ secrets.IMAP_MAILBOX || vars.IMAP_MAILBOX }}
  IMAP_DAILY_MEGABYTES: ${{ secrets.IMAP_DAILY_MEGABYTES || vars.IMAP_DAILY_MEGABYTES }}
  IMAP_OAUTH_PROVIDER: ${{ secrets.IMAP_OAUTH_PROVIDER || vars.IMAP_OAUTH_PROVIDER }}
  IMAP_OAUTH_CLIENT_ID: ${{ secrets.IMAP_OAUTH_CLIENT_ID || vars.IMAP_OAUTH_CLIENT_ID }}
  IMAP_OAUTH_CLIENT_SECRET: ${{ secrets.IMAP_OAUTH_CLIENT_SECRET }}
  IMAP_OAUTH_REFRESH_TOKEN: ${{ secrets.IMAP_OAUTH_REFRESH_TOKEN }}
  IMAP_OAUTH_TENANT: ${{ secrets.IMAP_OAUTH_TENANT || vars.IMAP_OAUTH_TENANT }}
  SEAWEEDFS_S3_ENDPOINT: ${{ secrets.SEAWEEDFS_S3_ENDPOINT || vars.SEAWEEDFS_S3_ENDPOINT }}
  SEAWEEDFS_S3_ACCESS_KEY: ${{ secrets.SEAWEEDFS_S3_ACCESS_KEY }}
  SEAWEEDFS_S3_SECRET_KEY: ${{ secrets.SEAWEEDFS_S3_SECRET_KEY }}
  SEAWEEDFS_S3_BUCKET: ${{ secrets.SEAWEEDFS_S3_BUCKET || vars.SEAWEEDFS_S3_BUCKET }}
  SEAWEEDFS_S3_REGION: ${{ secrets.SEAWEEDFS_S3_REGION || vars.SEAWEEDFS_S3_REGION }}
  MBOX_BUCKET: ${{ secrets.MBOX_BUCKET || vars.MBOX_BUCKET }}
  NOCODB_BASE_URL: ${{ secrets.NOCODB_BASE_URL || vars.NOCODB_BASE_URL }}
  NOCODB_API_TOKEN: ${{ secrets.NOCODB_API_TOKEN }}
  NOCODB_PROJECT_ID: ${{ secrets.NOCODB_PROJECT_ID || vars.NOCODB_PROJECT_ID }}
  NOCODB_MODULE_TABLES: ${{ secrets.NOCODB_MODULE_TABLES || vars.NOCODB_MODULE_TABLES }}
  TABLES_URL: ${{ secrets.TABLES_URL }}
  PAPRA_BASE_URL: ${{ secrets.PAPRA_BASE_URL || vars.PAPRA_BASE_URL }}
  PAPRA_API_TOKEN: ${{ secrets.PAPRA_API_TOKEN }}
  PAPRA_ORGANIZATION_ID: ${{ secrets.PAPRA_ORGANIZATION_ID || vars.PAPRA_ORGANIZATION_ID }}
  OLLAMA_BASE_URL: ${{ secrets.OLLAMA_BASE_URL || vars.OLLAMA_BASE_URL }}
  LLM_BASE_URL: ${{ secrets.LLM_BASE_URL || vars.LLM_BASE_URL }}
  LLM_API_KEY: ${{ secrets.LLM_API_KEY }}
  LLM_MODEL: ${{ secrets.LLM_MODEL || vars.LLM_MODEL }}
  LLM_BACKEND: ${{ secrets.LLM_BACKEND || vars.LLM_BACKEND }}
  LLM_CONCURRENCY: ${{ secrets.LLM_CONCURRENCY || vars.LLM_CONCURRENCY }}
  LLM_CONTEXT: ${{ secrets.LLM_CONTEXT || vars.LLM_CONTEXT }}
  LLM_TIMEOUT: ${{ secrets.LLM_TIMEOUT || vars.LLM_TIMEOUT }}
  OPENCODE_BIN: ${{ secrets.OPENCODE_BIN || vars.OPENCODE_BIN }}
  OPENCODE_PROMPT_DIR: ${{ secrets.OPENCODE_PROMPT_DIR || vars.OPENCODE_PROMPT_DIR }}
  INBOXOS_SHORTCUTS: ${{ secrets.INBOXOS_SHORTCUTS || vars.INBOXOS_SHORTCUTS }}
  INBOXOS_PREFIX: ${{ secrets.INBOXOS_PREFIX || vars.INBOXOS_PREFIX }}
  OWNER_ADDRESSES: ${{ secrets.OWNER_ADDRESSES || vars.OWNER_ADDRESSES }}
  ALIASES_FILE: ${{ secrets.ALIASES_FILE || vars.ALIASES_FILE }}
  KEEP_CONTAINERS: ${{ secrets.KEEP_CONTAINERS || vars.KEEP_CONTAINERS }}
  OCR_LANGUAGES: ${{ secrets.OCR_LANGUAGES || vars.OCR_LANGUAGES }}
  HEALTHCHECK_URL: ${{ secrets.HEALTHCHECK_URL }}
  INBOXOS_RUNNER_CACHE: ${{ secrets.INBOXOS_RUNNER_CACHE || vars.INBOXOS_RUNNER_CACHE }}

jobs:
  ingest:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Archive the mail
        run: bash pipelines/actions.sh ingest
        env:
          TIME_BUDGET: 150m
          MBOX_OBJECT_KEY: ${{ github.event.inputs.mbox_object_key || secrets.MBOX_OBJECT_KEY || vars.MBOX_OBJECT_KEY }}
          START_OFFSET_OVERRIDE: ${{ github.event.inputs.start_offset_override }}
          BATCH_SIZE: ${{ github.event.inputs.batch_size }}
          RESTART: ${{ github.event.inputs.restart }}
          DRY_RUN: ${{ github.event.inputs.dry_run }}
          WORKERS: ${{ github.event.inputs.workers }}

  work:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    needs: ingest
    # Gitea 1.27.1 gives a boolean here, which never equals a string.
    if: format('{0}', github.event.inputs.dry_run) != 'true'
    strategy:
      fail-fast: false
      # Gitea expands a matrix before any job runs, so it is fixed, and the jobs past `workers` skip their steps.
      matrix:
        worker: [1, 2, 3, 4, 5, 6, 7, 8]
    steps:
      - uses: actions/checkout@v4
        if: matrix.worker <= fromJSON(github.event.inputs.workers || '1')
        with:
          persist-credentials: false
      - name: Work off the backlog
        if: matrix.worker <= fromJSON(github.event.inputs.workers || '1')
        run: bash pipelines/actions.sh work
        env:
          TIME_BUDGET: 150m
          WORKER: ${{ matrix.worker }}
