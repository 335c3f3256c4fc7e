import type { OutlineRules } from '../outline';

/** Close to the JavaParser tree that code2seq reads: annotations stay, keyword modifiers and list nodes go. */
export const outline: OutlineRules = {
  function: 'method_declaration',
  transparent: new Set([
    'modifiers',
    'formal_parameters',
    'argument_list',
    'annotation_argument_list',
    'type_arguments',
    'expression_statement',
    'parenthesized_expression',
    'catch_type',
  ]),
  atomic: new Set(['string_literal', 'character_literal']),
  numbers: new Set([
    'decimal_integer_literal',
    'hex_integer_literal',
    'octal_integer_literal',
    'binary_integer_literal',
    'decimal_floating_point_literal',
    'hex_floating_point_literal',
  ]),
  ordered: new Set(['assignment_expression', 'array_access', 'field_access', 'method_invocation']),
  operators: new Set(['assignment_expression', 'binary_expression', 'unary_expression', 'update_expression']),
};
