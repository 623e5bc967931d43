"""Stand-in for rules_license: lets @platforms//:incompatible load."""

def license(name, **_kwargs):
    native.filegroup(name = name, applicable_licenses = [])
