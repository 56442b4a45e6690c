name: Publish

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  version:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: The tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version deno.json)"

  ci:
    needs: version
    uses: ./.github/workflows/ci.yml

  jsr-builds:
    needs: version
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      NO_COLOR: "1"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Map Oak and the assertions to JSR's builds
        run: |
          jq '.imports += {"@oak/oak": "jsr:@oak/oak@^17", "@std/assert": "jsr:@std/assert@^1"}' \
            deno.json > "$RUNNER_TEMP/deno.json"
          jq 'del(.dependencies["@oak/oak"])' package.json > "$RUNNER_TEMP/package.json"
          mv "$RUNNER_TEMP/deno.json" "$RUNNER_TEMP/package.json" .
      - run: npx -y deno@2 install --frozen=false
      - run: npx -y deno@2 task test

  # A job of its own: it publishes an untouched checkout, and no test runs with the right to publish.
  publish:
    needs: [ci, jsr-builds]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
      id-token: write # Signs in to JSR, and signs the provenance statement.
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npx -y deno@2 install --frozen
      - run: npx -y deno@2 publish

  files:
    needs: version
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npx -y deno@2 install --frozen
      - run: npx -y deno@2 task build:executables
      - name: Pack each executable with its licences, and the package
        run: |
          mkdir release
          for name in gatehouse gatehouse-gateway; do
            tar -czf "release/$name-$GITHUB_REF_NAME-linux-x64.tar.gz" \
              -C dist "$name" "$name.LICENSES.txt" -C ../deploy "$name.service"
          done
          npm pack --pack-destination release
          cd release
          sha256sum -- *gz > SHA256SUMS
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: release

  # It alone may write to the repository, and it runs none of the project's code.
  release:
    needs: [files, publish]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes "See CHANGELOG.md." ./*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
