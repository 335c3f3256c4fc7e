// What can be told from its name alone about a macro whose definition is not at hand.

/** Capitals throughout, after a prefix such as `Py_` at most. */
export function looksLikeMacro(name: string): boolean {
  return /^(?:[A-Za-z][a-z]{0,3}_)?_*[A-Z][A-Z\d_]+$/.test(name);
}

export function looksLikeAttribute(name: string): boolean {
  return /^__|_unused|unused_|UNUSED|^_?attr(ibute)?_(unused|used|aligned)|ATTR|ALIGN|restrict$|RESTRICT/.test(name);
}

/** Whether it seems to turn its arguments into text, or into parts of other names. */
export function seemsToSpell(name: string): boolean {
  return /stringi[fz]|^_*(glue|xglue)$|^_*(\w+_)?(X?STR|TO_?STR(ING)?|STRING|CONCAT\d?|PASTE\d?|GLUE|NAMEOF)$/.test(
    /stringi[fz]/i.test(name) ? name.toLowerCase() : name,
  );
}

/** Whether it seems to take the name of a member, in a place that `memberArgument` does not know. */
export function seemsToTakeMember(name: string): boolean {
  return (
    /offset_?of|container|_entry|member|field/i.test(name) && (looksLikeMacro(name) || /_of$|for_?each/.test(name))
  );
}

const QUEUE = '^Q?(?:S?LIST|S?TAILQ|X?SIMPLEQ|CIRCLEQ)_';

/** The macros of <stddef.h>, <sys/queue.h> and Linux's lists, and their copies. Negative places count from the end. */
const MEMBER_ARGUMENTS: [RegExp, number][] = [
  [/^(?:__builtin_)?offsetof(?:end)?$|^(?:sizeof|typeof)_(?:field|member)$|^FIELD_SIZEOF$|^DO_UPCAST$/, 1],
  [/^container_of(?:_const)?$|^CONTAINING_RECORD$|^(?:h?list|rb)_(?:\w+_)?entry(?:_safe|_or_null|_rcu)?$/, -1],
  [/^h?list_for_each_entry/, -1],
  [new RegExp(`${QUEUE}FOREACH\\w*_SAFE`), -2],
  [new RegExp(`${QUEUE}(?:FOREACH|INSERT|REMOVE|NEXT|PREV|IN_USE)`), -1],
];

/** Which of a well-known macro's arguments is the name of a member. */
export function memberArgument(name: string, count: number): number | undefined {
  const place = MEMBER_ARGUMENTS.find(([pattern]) => pattern.test(name))?.[1];
  if (count < 2 || place === undefined) return undefined;
  return place < 0 ? count + place : place;
}
