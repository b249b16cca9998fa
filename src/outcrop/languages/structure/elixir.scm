; Every construct is a call, so patterns go by its name.

(call target: (identifier) @keyword (arguments . (_) @import) (#match? @keyword "^(alias|import|require|use)$"))

(call target: (identifier) @keyword (arguments . (alias) @name) (do_block) @body
  (#match? @keyword "^def(module|protocol|impl)$")) @definition.module
(call
  target: (identifier) @keyword
  (arguments
    . [
      (identifier) @name
      (call target: (identifier) @name) @head
      (binary_operator left: [(identifier) @name (call target: (identifier) @name) @head] operator: "when")
    ])
  (do_block)? @body
  (#match? @keyword "^def(p|macrop?|guardp?|delegate|np?)?$")) @definition.function
(call
  target: (identifier) @keyword
  (arguments . [(binary_operator left: (binary_operator operator: _ @name) @head operator: "when") (binary_operator operator: _ @name) @head])
  (do_block)? @body
  (#match? @keyword "^def(p|macrop?)?$") (#not-eq? @name "when")) @definition.function
(call target: (identifier) @keyword (arguments . (string) @name) (do_block)? @body
  (#match? @keyword "^(test|describe)$")) @definition.test
(call target: (_) @keyword (arguments . (atom) @name) (#match? @keyword "\\bdefrecordp?$")) @definition.type
(unary_operator operator: "@" operand: (call target: (identifier) @keyword (arguments . (_) @value))) @attribute

(call target: (identifier) @keyword (do_block) @scope.foreign (#eq? @keyword "quote"))

(unary_operator operator: "&"
  operand: (binary_operator
    left: [(identifier) @reference (call target: (dot left: (_) @receiver right: (identifier) @reference))]
    operator: "/" right: (integer) @arguments))
(call target: (identifier) @call) @arguments
(call target: (dot left: (alias) @receiver right: (identifier) @call)) @arguments
(call target: (dot left: (_) @receiver right: (identifier) @call) (arguments)) @arguments
(binary_operator operator: "|>" right: (identifier) @call @arguments)
(alias) @mention
