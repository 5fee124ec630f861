// The files that outlive the application. `record/trace.rs` makes them, and reads them.
//
// The trace is a header and then chunks. A chunk has the records of one thread, after a word with
// that thread's number. Large bytes go to the store, which is a file of its own.
#pragma once

#include <atomic>
#include <optional>
#include <string_view>
#include <vector>

#include "functions.h"

namespace recorder {

enum class Tag : std::uint8_t {
  kCall = 1,
  // These belong to their thread's latest call.
  kInput,
  kOutput,
  kArgument,
  kUpload,
  kDownload,
  kImage,
  // These are notes, which hold for the whole recording.
  kKernel,
  kVariable,
  kCode,
  kLoadedCode,
  kName,
  kHostRun,
  kLibrary,
};

struct CallRecord {
  std::atomic<Word> head;
  Word begin;
  std::atomic<Word> end;  // Zero until it has returned.
  Word result;
};

struct Stored {
  Word offset;
  Word size;
};

// Whether calls are noted. The first process that asks gets the trace, and the others are counted.
bool is_recording();

bool keeps_data();

// These give null or nothing once the recording has stopped.
CallRecord* begin_call(const Function& function, const Word* words, bool is_in_host_function);
void end_call(CallRecord& record, Word result);

// Nothing either if the bytes cannot be read. The same bytes are stored once.
std::optional<Stored> store(Word address, Word size);

// Adds to this thread's latest call. Only a few bytes are read without a check.
bool add_piece(Tag tag, Word address, Word size);
void add_piece(Tag tag, Word address, Stored bytes);

// Gives the note's bytes, which may still be changed.
Word* add_note(Tag tag, Word subject, std::string_view bytes);
void add_note(Tag tag, Word subject, Stored bytes);

// Has the runner read the size of each of a kernel's parameters from its code.
std::optional<std::vector<unsigned>> ask_for_parameters(Stored code, std::string_view symbol);

}  // namespace recorder
