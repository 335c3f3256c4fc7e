import { wordSet } from './keywords';

/** The headers of ISO C. No project's own header is looked for under these names. */
export const STANDARD_HEADERS = new Set(
  [
    ...wordSet(`assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign stdarg
      stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string tgmath threads time uchar wchar wctype`),
  ].map((name) => `${name}.h`),
);

export function isStandardType(name: string): boolean {
  return /^(?:u?int(?:\d+|ptr|max)_t|s?size_t|ptrdiff_t|wchar_t|off_t|time_t|bool|FILE|va_list)$/.test(name);
}

/** Object-like macros of compilers and of the ISO C, POSIX and Windows headers that are not written in capitals. */
const OBJECT_MACROS = wordSet(`errno h_errno stdin stdout stderr unix linux sun i386 mips sparc vax complex imaginary I
  noreturn and and_eq bitand bitor compl not not_eq or or_eq xor xor_eq math_errhandling st_atime st_mtime st_ctime
  sa_handler sa_sigaction h_addr d_fileno sched_priority s6_addr s6_addr16 s6_addr32 L_tmpnam L_ctermid L_cuserid P_tmpdir
  sigev_notify_function sigev_notify_attributes msg_cbytes basename near far pascal cdecl small interface`);
const OBJECT_MACRO_FAMILIES = /^(?:si_[a-z_]+|if[acr]_[a-z]+|SYS_\w+|(?:PRI|SCN)[a-zX]\w*|M_\w+[fl]|icmp6?_[a-z_]+)$/;

export function isStandardMacro(name: string): boolean {
  return OBJECT_MACROS.has(name) || OBJECT_MACRO_FAMILIES.test(name);
}

export const NORETURN_FUNCTIONS = wordSet(`abort exit _exit _Exit quick_exit longjmp _longjmp siglongjmp thrd_exit
  pthread_exit unreachable __builtin_unreachable __builtin_trap g_assert_not_reached`);

/** The functions and macros whose header an insertion brings along, and every name that the header then takes. */
export const HEADERS_TO_BRING = [
  { header: 'assert.h', serves: wordSet('assert'), takes: wordSet('assert static_assert assert_perror') },
  {
    header: 'stdio.h',
    serves: wordSet('printf fprintf puts fputs putchar fflush stdout stderr'),
    takes:
      wordSet(`remove rename renameat tmpfile tmpnam tempnam fclose fflush fopen freopen fdopen fmemopen setbuf setvbuf
      setbuffer setlinebuf fprintf printf sprintf snprintf vfprintf vprintf vsprintf vsnprintf asprintf vasprintf dprintf
      vdprintf fscanf scanf sscanf vfscanf vscanf vsscanf fgetc getc getchar fputc putc putchar getw putw fgets gets getdelim
      getline fputs puts ungetc fread fwrite fseek ftell rewind fseeko ftello fgetpos fsetpos clearerr feof ferror perror
      fileno popen pclose ctermid cuserid flockfile funlockfile stdin stdout stderr FILE fpos_t size_t ssize_t off_t va_list
      NULL EOF BUFSIZ FILENAME_MAX FOPEN_MAX TMP_MAX SEEK_SET SEEK_CUR SEEK_END L_tmpnam L_ctermid P_tmpdir _IOFBF _IOLBF _IONBF
      open_memstream ftrylockfile getc_unlocked getchar_unlocked putc_unlocked putchar_unlocked`),
  },
];
