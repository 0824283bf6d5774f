"""What programmers' English has in every code base: filler, short forms and near synonyms."""


def _groups(text: str) -> list[list[str]]:
    return [group.split() for group in text.replace("\n", ",").split(",") if group.strip()]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FILLER = _words("""
    a about an and another any are as at be been being but by can could did do does for from had
    has have how i if in into is it its itself may me might must my of on onto or our out over s
    shall should so some such t than that the their them then there these they this those through
    to up us was we were what when where whether which while who whose why will with would you your
""")

# Pieces that run-together names are made of, besides the words of the file itself.
JOINERS = _words("""
    as at by de do file for from has in is line name no of on out pre py re set sub to un up user
""")

# The words of a group mean the same.
SPELLINGS = _groups("""
    absolute abs, address addr, allocate alloc, application app, argument arg argv, array arr
    asynchronous async, attribute attr attrib, authentication authenticate auth, authorize auth
    average avg, binary bin, boolean bool, breakpoint bp, buffer buf, button btn, calculate calc
    callback cb, certificate cert, character char chr, class cls klass, column col, command cmd
    compare comparison cmp, condition cond, configuration config cfg conf, connection conn
    constant const, constructor ctor init, context ctx, convert conversion conv, coroutine coro
    count cnt, current cur curr, database db, declaration decl, decimal dec, definition define def
    delete del, delimiter delim, descriptor fd, destination dest dst, dictionary dict
    difference diff, directory dir folder, divide division div, document documentation doc
    duplicate dup, element elem, email mail, environment env environ, equal equality eq
    error err, evaluate eval, event evt, exception exc, execute exec, executable exe
    exponent exp, expression expr, extension ext, format fmt, function func fn, future fut
    generate gen, header hdr, hexadecimal hex, identifier id ident, image img, implementation impl
    index idx indices, information info, initialize init, integer int, iterate iter, keyword kw
    length len, library lib, make mk, manager mgr, maximum max, memory mem, message msg
    minimum min, module mod, multiply multiplication mul, namespace ns, negative negate neg
    network net, number num, object obj, operator operation op, option opt, package pkg
    parameter param, password passwd pwd, pattern pat, pointer ptr, position pos, power pow
    previous prev, process proc, program prog, property prop, protocol proto, python py
    random rand, receive recv, reference ref, regex regexp, remove rm, repository repo
    representation repr, request req, response resp, second sec, separator sep, sequence seq
    signal sig, socket sock, source src, specification spec, standard std, statement stmt
    statistics stats, string str, subtract sub, synchronize sync, system sys, table tbl
    temporary temp tmp, text txt, timezone tz, token tok, traceback tb, transaction txn tx
    utility util, value val, variable var, version ver, windows win nt, macos mac osx darwin
    child children, write wrote written, send sent, build built, find found, make made, run ran
    get got, choose chose chosen, break broke broken, keep kept, hide hidden, freeze frozen
    throw thrown, catch caught, bind bound, give given, take taken, hold held, lose lost
    zero 0, one 1, two 2, three 3, four 4
""")

# The words of a group often stand for one another.
SYNONYMS = _groups("""
    create make build generate construct new produce, get fetch retrieve obtain return
    delete remove drop discard erase unlink, strip trim remove, clear reset empty purge
    find search locate lookup look, check verify validate test ensure, check assert, valid legal ok
    compute calculate determine work derive, decide determine check, detect guess sniff infer
    choose pick select, convert turn transform translate, parse read decode, read load
    write save store dump, serialize dump encode marshal, print show display output dump
    draw paint render, start begin launch spawn, run execute invoke call, run launch spawn
    stop halt terminate kill cancel abort, close shutdown quit exit, finish complete done end
    add append insert put push, add register install, merge combine join concatenate, merge collapse
    split separate break divide, split tokenize, replace substitute expand interpolate fill
    change modify update alter edit, copy clone duplicate, move rename, sort order, compare match
    reject refuse deny forbid disallow invalid, allow permit accept ok, skip ignore omit exclude
    escape quote, sanitize clean safe, normalize canonical, wait block sleep, send transmit emit
    upload send, download fetch retrieve, raise throw, error exception fail failure
    warn complain report, handle process, iterate loop walk traverse, list enumerate all
    collect gather accumulate, cache memoize remember, restore recover, repair fix, wrap fold
    repeat again retry, enable activate, disable deactivate, login signin authenticate
    size length count, big large long, small short, largest biggest max, smallest min
    entry item member element record, setting option configuration preference, argument parameter
    function method callable, text string, reply response answer, suffix extension, path filename
    separator delimiter, body payload content, part component segment piece, block chunk
    folder package, tree hierarchy recursive, same equal identical, near close almost approximate
    sum add total plus, type kind, dictionary map mapping, list array sequence, checksum hash digest
    timeout deadline expire, whitespace space blank, url uri link, ssl tls, child subprocess
    cleanup finalize teardown dispose, prompt ask, last final, first initial, several multiple many
    unused free available, missing absent omitted, old legacy deprecated, platform os
    program executable, schedule later defer, date time, shortcut key binding, bytecode pyc
    running active alive, limit maximum bound, rotate rollover, truncate cut shorten, test predicate
""")
