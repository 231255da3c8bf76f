// Attributes that a runtime knows by their names.
namespace Stance
{
    // Tells IL2CPP and Mono's ahead-of-time compiler to let C call this static method.
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute(Type type) : Attribute
    {
        public Type Type { get; } = type;
    }
}

#if !NET
namespace System.Runtime.InteropServices
{
    // .NET Standard lacks it. Where it has no meaning, the call is an ordinary one.
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class SuppressGCTransitionAttribute : Attribute;
}
#endif
