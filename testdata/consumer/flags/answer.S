#define ANSWER 2
  .data
  .globl answer
  .type answer, @object
  .size answer, 4
answer:
  .long ANSWER
  .section .note.GNU-stack, "", @progbits
