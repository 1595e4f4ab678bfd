bugcast:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    BUGCAST_SOURCE: git+URL # replace URL with the git address of your copy of bugcast
  cache:
    key: bugcast
    paths: [.bugcast-cache]
    when: always
  before_script:
    - pip install --quiet "$BUGCAST_SOURCE"
  script:
    - mkdir -p .bugcast-cache && rm -rf .git/bugcast && ln -s ../.bugcast-cache .git/bugcast
    # A merged-results pipeline runs on a merge into the target's tip. Only then is the first variable set.
    - base="${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
    - bugcast check --base "$base" --format gitlab > gl-code-quality-report.json
    - bugcast check --base "$base" # add --fail-on high to turn on the gate
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json

# A merge request shows only how its report differs from the target branch's, so that branch needs an empty one.
bugcast-baseline:
  image: python:3.12
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_REF_PROTECTED == "true"
  variables:
    GIT_STRATEGY: none
  before_script: []
  script:
    - echo '[]' > gl-code-quality-report.json
  artifacts:
    expire_in: never
    reports:
      codequality: gl-code-quality-report.json
