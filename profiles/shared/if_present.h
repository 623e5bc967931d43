// What differs between a program's versions, found out by the compiler.
#pragma once

// Evaluates an expression of `it` if that compiles for this tree's `object`, and returns whether it does.
#define IF_PRESENT(object, expression)                                                                                 \
    call_if_present(object, [&](auto & it) -> decltype(void(expression)) { expression; }, 0)

template <typename Object, typename Action>
auto call_if_present(Object & object, Action action, int /*preferred*/) -> decltype(action(object), true) {
    action(object);
    return true;
}

template <typename Object, typename Action>
bool call_if_present(Object & /*object*/, Action /*action*/, long /*otherwise*/) {
    return false;
}

// For a field of an enumeration whose names an older tree lacks.
template <typename Field> void set_number(Field & field, int value) {
    field = static_cast<Field>(value);
}
