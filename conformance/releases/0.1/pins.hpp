// Ways to say, at compile time, that a declaration is what it was.
#pragma once

#include <concepts>
#include <type_traits>

// The function or method has exactly this signature, though it may have moved to a base class.
#define FUNCTION(name, ...) \
  static_assert(sizeof(static_cast<pins::Pointer<__VA_ARGS__>>(&name)) > 0)
#define METHOD(Class, name, ...) \
  static_assert(sizeof(static_cast<pins::Member<Class, __VA_ARGS__>>(&Class::name)) > 0)

// The expression compiles and has this type. For templates and default arguments.
#define GIVES(Type, ...) static_assert(std::same_as<Type, decltype(__VA_ARGS__)>)

// The aggregate has these fields, of these types, in this order.
#define FIELDS(Type, ...) GIVES(Type, Type{__VA_ARGS__})

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#ifdef __clang__
#pragma clang diagnostic error "-Wreorder-init-list"
#endif

namespace pins {

template <class Signature>
using Pointer = Signature*;
template <class Class, class Signature>
using Member = Signature Class::*;

template <class T>
T any();

// Converts to T and to nothing else.
template <class T>
struct Only {
  template <std::same_as<T> Wanted>
  operator Wanted() const;
};

template <class Exception, class Base>
constexpr bool isException =
    std::derived_from<Exception, Base>&& std::constructible_from<Exception, const char*>;

// A new pure virtual function would break every class that a user has derived.
template <class... Classes>
constexpr bool areConcrete = (!std::is_abstract_v<Classes> && ...);

}  // namespace pins
