# A template. package.sh fills in what stands between @ signs, and leaves out the platforms that have no archive.
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: drift
spec:
  version: "@VERSION@"
  homepage: "@HOMEPAGE@"
  shortDescription: Find drift that makes controllers replace things
  description: |
    Predicts what OpenShift's control plane machine set operator and installer,
    Gardener's control plane migration and Cluster API Azure will make of the
    differences in their objects. It reads a live cluster or a dump, and offers
    the safe patch after asking.
  caveats: |
    krew installs no completion. For `kubectl drift <TAB>`, save the output of
    `kubectl drift completion kubectl` as an executable file called
    kubectl_complete-drift on your PATH.
  platforms:
  - selector: {matchLabels: {os: linux, arch: amd64}}
    uri: "@URL@/kubectl-drift_@VERSION@_linux_amd64.tar.gz"
    sha256: "@SHA256_linux_amd64@"
    bin: kubectl-drift
  - selector: {matchLabels: {os: linux, arch: arm64}}
    uri: "@URL@/kubectl-drift_@VERSION@_linux_arm64.tar.gz"
    sha256: "@SHA256_linux_arm64@"
    bin: kubectl-drift
  - selector: {matchLabels: {os: darwin, arch: amd64}}
    uri: "@URL@/kubectl-drift_@VERSION@_darwin_amd64.tar.gz"
    sha256: "@SHA256_darwin_amd64@"
    bin: kubectl-drift
  - selector: {matchLabels: {os: darwin, arch: arm64}}
    uri: "@URL@/kubectl-drift_@VERSION@_darwin_arm64.tar.gz"
    sha256: "@SHA256_darwin_arm64@"
    bin: kubectl-drift
  - selector: {matchLabels: {os: windows, arch: amd64}}
    uri: "@URL@/kubectl-drift_@VERSION@_windows_amd64.tar.gz"
    sha256: "@SHA256_windows_amd64@"
    bin: kubectl-drift.exe
  - selector: {matchLabels: {os: windows, arch: arm64}}
    uri: "@URL@/kubectl-drift_@VERSION@_windows_arm64.tar.gz"
    sha256: "@SHA256_windows_arm64@"
    bin: kubectl-drift.exe
