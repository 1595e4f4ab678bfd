name: bugcast
on:
  pull_request:
  push:
    branches: [main] # keeps a history cache that every pull request can start from
permissions:
  contents: read
  pull-requests: write # only for the comment
  security-events: write # only for SARIF
  actions: read # only for SARIF in a private repository
jobs:
  bugcast:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - id: bugcast
        uses: OWNER/bugcast@main
        with:
          comment: true
          fail-on: high
      # A private repository has code scanning only with GitHub Code Security. If yours has it, drop the last condition.
      - if: >-
          !cancelled() && github.event_name == 'pull_request' && steps.bugcast.outputs.sarif != ''
          && !github.event.repository.private
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.bugcast.outputs.sarif }}
          ref: refs/pull/${{ github.event.pull_request.number }}/head
          sha: ${{ github.event.pull_request.head.sha }}
          # Given the checkout, the upload would ignore `sha`, and warn that bugcast's fingerprints are not its own.
          checkout_path: ${{ runner.temp }}
