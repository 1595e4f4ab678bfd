bugcast:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    BUGCAST_SOURCE: git+https://github.com/OWNER/bugcast.git
  cache:
    key: bugcast
    paths: [.bugcast-cache]
  before_script:
    - pip install --quiet "$BUGCAST_SOURCE"
  script:
    - mkdir -p .bugcast-cache && rm -rf .git/bugcast && ln -s ../.bugcast-cache .git/bugcast
    - bugcast check --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --format gitlab > gl-code-quality-report.json
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
