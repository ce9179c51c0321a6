// The main function of a C++ solver. It uses C's headers, which compile in no time.
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <new>

namespace judge_support {
namespace {

int channel;
FILE* input;
long long tries, max_events;
int cut_off;
bool busy;
clock_t started;
char batch[1 << 16] = "trace [";
const size_t empty_batch = 7;
size_t batch_size = empty_batch;

struct Offer {
    const char* name;
    void (*call)();
    Offer* next;
}* offers;

void send(const char* data, size_t size) {
    for (ssize_t sent; size > 0; data += sent, size -= sent) {
        if ((sent = write(channel, data, size)) < 0) _exit(1);
    }
}

void send(const char* text) { send(text, strlen(text)); }

void flush() {
    send(batch, batch_size);
    send("]\n");
    batch_size = empty_batch;
}

void account() {
    char text[96];
    flush();
    double seconds = double(clock() - started) / CLOCKS_PER_SEC;
    send(text, snprintf(text, sizeof text, "tries %lld\nseconds %.6f\n", tries, seconds));
}

void last_words(int number) {
    account();
    signal(number, SIG_DFL);
    raise(number);
}

// Before the solver's own globals, which may print.
__attribute__((constructor(101))) void take_streams() {
#ifdef JUDGE_WHOLE_PROGRAM
    // An adapter runs the student's own main, which keeps its streams.
    channel = open(getenv("JUDGE_RECORDS"), O_WRONLY | O_APPEND);
    max_events = atoll(getenv("JUDGE_MAX_EVENTS"));
    cut_off = atoi(getenv("JUDGE_CUT_OFF"));
    atexit(account);
#else
    channel = dup(1);
    input = fdopen(dup(0), "rb");
    dup2(2, 1);
#ifdef _WIN32
    freopen("NUL", "r", stdin);
#else
    int ends[2];
    if (pipe(ends) == 0) close(ends[1]), dup2(ends[0], 0);
#endif
#endif
#ifdef _WIN32
    setmode(channel, O_BINARY);
    signal(SIGSEGV, last_words);
#else
    // An overflowed stack has no room for a handler.
    static char room[1 << 16];
    stack_t stack = {};
    stack.ss_sp = room;
    stack.ss_size = sizeof room;
    sigaltstack(&stack, nullptr);
    struct sigaction action = {};
    action.sa_handler = last_words;
    action.sa_flags = SA_ONSTACK;
    const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGXCPU};
    for (int number : fatal) sigaction(number, &action, nullptr);
#endif
}

}  // namespace

bool exact_types;

void send_record(const char* word, const char* json) {
    send(word), send(" "), send(json), send("\n");
}

[[noreturn]] void end(const char* word, const char* json) {
    account();
    send_record(word, json);
    fflush(nullptr);
    _exit(0);
}

bool begin_try() {
    while (__atomic_test_and_set(&busy, __ATOMIC_ACQUIRE)) {}
    return ++tries <= max_events;
}

void add_to_batch(const char* text) {
    size_t size = strlen(text);
    if (batch_size + size + 1 > sizeof batch) flush();
    if (batch_size + size + 1 > sizeof batch) end("crash", "{\"limit\":\"records\"}");
    bool comma = batch_size > empty_batch;
    batch[batch_size] = ',';
    memcpy(batch + batch_size + comma, text, size);
    batch_size += comma + size;
}

void end_try() {
    if (cut_off && tries >= max_events) end("cut", "null");
    __atomic_clear(&busy, __ATOMIC_RELEASE);
}

long long next_number() {
    char line[32];
    if (!fgets(line, sizeof line, input)) _exit(1);
    return atoll(line);
}

void next_bytes(char* into, long long count) {
    if (fread(into, 1, count, input) != size_t(count)) _exit(1);
}

void ready() {
    fflush(nullptr);
    send("ready\n");
    max_events = next_number();
    cut_off = next_number();
    exact_types = next_number();
    tries = 0;
    started = clock();
}

void offer(const char* name, void (*call)()) { offers = new Offer{name, call, offers}; }

}  // namespace judge_support

#ifndef JUDGE_WHOLE_PROGRAM
int main(int, char** arguments) {
    using namespace judge_support;
    try {
        // A call returns only if the function does not take the problem's arguments.
        for (Offer* offer = offers; offer; offer = offer->next) {
            if (strcmp(offer->name, arguments[1]) == 0) offer->call();
        }
    } catch (const std::bad_alloc&) {
        end("crash", "{\"limit\":\"memory\"}");
    }
    end("wrong_signature", "null");
}
#endif
