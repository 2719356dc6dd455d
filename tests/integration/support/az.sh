# A stand-in for the Azure CLI, with the arguments, statuses and errors of version 2.91.0.
# The file `login` holds the one subscription that it knows; without it, nobody is logged in.
echo "$@" >> calls
fail() { echo "ERROR: $2" >&2; exit "$1"; }

command="$1 $2"
shift 2
case "$command" in
  "vmss show" | "vmss list-instances" | "vm list") ;;
  *) fail 2 "'$command' is misspelled or not recognized by the system." ;;
esac

name= group= subscription= unknown=
while [ $# -gt 1 ]; do
  case "$command $1" in
    "vmss "*" --name") name=$2 ;;
    *" --resource-group") group=$2 ;;
    *" --subscription") subscription=$2 ;;
    *" -o") ;;
    *) unknown="$unknown $1 $2" ;;
  esac
  shift 2
done
if [ "$command" != "vm list" ] && { [ -z "$name" ] || [ -z "$group" ]; }; then
  fail 2 "the following arguments are required: --resource-group/-g, --name/-n"
fi
[ -z "$unknown$*" ] || fail 2 "unrecognized arguments:$unknown$*"

if [ ! -f login ] || [ "$subscription" != "$(cat login)" ]; then
  echo "WARNING: Subscription '$subscription' not recognized." >&2
  [ -f login ] || fail 1 "Please run 'az login' to setup account."
  fail 1 "Subscription '$subscription' not found. Check the spelling and casing and try again."
fi
if [ "$command" = "vm list" ]; then
  echo "[]"
  exit
fi
grep -qi "/$group/providers/Microsoft.Compute/virtualMachineScaleSets/$name\"" input/vmss-show.json ||
  fail 3 "(ResourceNotFound) The Resource '$name' under resource group '$group' was not found."
cat "input/vmss-${command#vmss }.json"
