#!/bin/sh
# Builds this machine's archive into DIR, then writes DIR/drift.yaml with the checksum of every archive that is there.
#
#   krew/package.sh [--binary FILE] [--platform OS_ARCH] [--base-url URL] [--homepage URL] [--manifest-only] DIR
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
version=v$(sed -n 's/^version = "\([^"]*\)".*/\1/p' "$root/Cargo.toml" | head -n 1)
binary='' platform='' url='' homepage='' build=yes
while [ $# -gt 1 ]; do
  case $1 in
    --binary) binary=$2; shift ;;
    --platform) platform=$2; shift ;;
    --base-url) url=$2; shift ;;
    --homepage) homepage=$2; shift ;;
    --manifest-only) build=no ;;
    *) echo "package.sh: unknown option $1" >&2; exit 2 ;;
  esac
  shift
done
mkdir -p -- "${1:?give the directory to write to}"
out=$(cd -- "$1" && pwd)
url=${url:-file://$out}

this_platform() {
  case $(uname -s) in Linux) os=linux ;; Darwin) os=darwin ;; *) os=windows ;; esac
  case $(uname -m) in
    x86_64 | amd64) echo "${os}_amd64" ;;
    aarch64 | arm64) echo "${os}_arm64" ;;
    *) echo "package.sh: the manifest has no platform for $(uname -m)" >&2; exit 2 ;;
  esac
}

checksum() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$1" | cut -d ' ' -f 1
}

if [ $build = yes ]; then
  platform=${platform:-$(this_platform)}
  case $platform in windows_*) name=kubectl-drift.exe ;; *) name=kubectl-drift ;; esac
  if [ -z "$binary" ]; then
    cargo build --release --locked --manifest-path "$root/Cargo.toml"
    binary=${CARGO_TARGET_DIR:-$root/target}/release/$name
  fi
  stage=$(mktemp -d)
  trap 'rm -rf "$stage"' EXIT
  cp "$binary" "$stage/$name"
  cp -R "$root/LICENSE" "$root/completions" "$stage"
  (cd "$stage" && tar -czf - "$name" LICENSE completions) >"$out/kubectl-drift_${version}_$platform.tar.gz"
fi

sums=''
for archive in "$out/kubectl-drift_${version}_"*.tar.gz; do
  [ -f "$archive" ] || { echo "package.sh: $out holds no archive of $version" >&2; exit 2; }
  name=${archive##*"${version}_"}
  sums="$sums s|@SHA256_${name%.tar.gz}@|$(checksum "$archive")|;"
done
sed "1d; s|@VERSION@|$version|; s|@URL@|$url|; s|@HOMEPAGE@|${homepage:-$url}|; $sums" "$root/krew/drift.yaml" |
  awk '/^  - selector/ { entry = ""; inside = 1 }
       inside { entry = entry $0 "\n"; if (/^    bin:/ && entry !~ /@SHA256_/) printf "%s", entry; next }
       { print }' >"$out/drift.yaml"
echo "Wrote $out/drift.yaml"
