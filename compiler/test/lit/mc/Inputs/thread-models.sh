#!/bin/sh
# thread-models.sh SOURCE PREFIX RUNNER FLAG...: builds thread-local.c in every way that can work,
# runs each, and prints the library's relocations under each model.
set -e
source=$1 prefix=$2 runner=$3
shift 3
compile="njcc $* -O2 -mllvm -verify"
$compile -fPIE -c "$source" -o "$prefix.main.o"
for model in global-dynamic local-dynamic initial-exec local-exec; do
  echo "model $model"
  $compile -DLIBRARY -fPIC -ftls-model=$model -c "$source" -o "$prefix.o"
  llvm-readelf -r "$prefix.o"
  # In an executable the linker may rewrite the code into that of a faster model.
  $compile -pie "$prefix.main.o" "$prefix.o" -o "$prefix"
  $runner "$prefix"
  if [ $model != local-exec ]; then
    # Local-dynamic code takes it for granted that the library's variables are its own.
    binding=$([ $model = local-dynamic ] && echo -Bsymbolic || echo -Bno-symbolic)
    $compile -shared -Wl,-z,text,"$binding" "$prefix.o" -o "$prefix.so"
    $compile "$prefix.main.o" "$prefix.so" -o "$prefix"
    $runner "$prefix"
  fi
done
