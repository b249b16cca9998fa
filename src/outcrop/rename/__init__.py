"""Renaming a symbol, with a proof that the program means what it did.

1. `family` finds the definitions that must keep one name, and `guards` refuses what cannot work.
2. `occurrences` finds each place that has the name, and `meanings` what the resolver makes of it.
3. `sorting` says which places are the symbol's, which are something else's, and which are unsure.
   `reach_of_names` then refuses a name that could not be seen from all of them.
4. `proof` edits the files in memory and links them again. Every place must then mean what it meant before.
5. `plan` puts those steps together, `edits` turns the result into bytes and a diff, and `anchors` moves the memories.
"""
