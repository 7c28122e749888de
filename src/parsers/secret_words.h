#pragma once

#include <string_view>

namespace ddfconv {

/// What the name of a setting or a parameter that holds a secret is made with, once only its letters are left.
inline constexpr std::string_view kSecretWords[] = {"password",  "passwd",     "passphrase", "pwd",
                                                    "secret",    "secretkey",  "token",      "apikey",
                                                    "accesskey", "privatekey", "credential", "credentials"};

}  // namespace ddfconv
