#!/bin/sh
# debug-tables.sh SOURCE PREFIX SAME-CODE FLAG...: checks that -g changes no code and survives being
# printed, then prints what LLVM's tools make of the tables: their verdict, the call frames, and the
# source of every address.
set -e
source=$1 prefix=$2 same=$3
shift 3
njcc "$@" -O2 -g -c -emit-llvm "$source" -o "$prefix.bc"
"$same" printed "$prefix.bc" --keep "$prefix.objects"
njcc "$@" -O2 -g -c "$source" -o "$prefix.o"
njcc "$@" -O2 -c "$source" -o "$prefix.plain.o"
"$same" objects "$prefix.o" "$prefix.plain.o" --ignore .debug_
llvm-dwarfdump --verify "$prefix.o"
llvm-dwarfdump --debug-frame "$prefix.o"
seq 0 2 200 | llvm-symbolizer --obj="$prefix.o"
